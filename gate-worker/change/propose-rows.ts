import { compareRows } from "../../flow/change/compare-rows.ts";
import { diffBetween } from "../../flow/change/diff.ts";
import type { Event } from "../../flow/events/event.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";
import { checkEdited, isEmptyEdit, loadFile, type NamedList } from "./list-version.ts";
import { assess } from "./propose.ts";

/**
 * Proposes that a list gets the rows of a file, for someone who may read that list. The file is its own evidence. The
 * diff has only the rows that differ, however the file is sorted or saved.
 */
export function proposeRows(
  services: Services,
  actor: string,
  { summary, ...named }: NamedList & { readonly summary: string },
  bytes: Uint8Array,
): Promise<Event<"change.proposed">> {
  return loadFile(services, named, bytes, async ({ base, before, source, wanted }) => {
    const edit = compareRows(before.lists.get(source.name) ?? [], wanted);
    if (isEmptyEdit(edit)) throw new Refusal("invalid", `The list ${source.name} has exactly these rows already.`);
    const after = await checkEdited(services, before, source, edit);
    const { body } = assess(services, { system: named.system, base: base.tree.index }, before, after);
    const diff = diffBetween(before.files, after.files);
    return services.gate.record((recorder) =>
      recorder.append("change.proposed", actor, {
        ...body,
        evidence: [base.tree.index],
        summary: recorder.commit(summary),
        diff: recorder.commitFile(diff),
      }),
    );
  });
}
