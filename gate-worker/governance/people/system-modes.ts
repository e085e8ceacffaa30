import type { Event } from "../../../flow/events/event.ts";
import type { Mode } from "../../../flow/events/scalars.ts";
import { governanceView } from "../../../flow/governance/view.ts";
import type { Services } from "../../core/index.ts";
import { maySee, type Viewer } from "../sign-in/viewer.ts";

export interface SystemMode {
  readonly name: string;
  readonly mode: Mode;
  readonly changed: Event<"mode.set"> | undefined;
  readonly reason: string | undefined;
}

const lastChangesOf = governanceView(
  "systems",
  () => new Map<string, Event<"mode.set">>(),
  (changes, event) => {
    if (event.type === "mode.set") changes.set(event.body.system, event);
  },
);

/** The systems that the viewer may stop, each with why it is in its mode. */
export async function systemsOperatedBy({ gate, log }: Services, viewer: Viewer): Promise<SystemMode[]> {
  const systems = [...gate.governance.systems.values()].filter(({ name }) => maySee(viewer, ["operator"], name));
  const changes = systems.map(({ name }) => lastChangesOf(gate.governance).get(name));
  const reasons = await log.content(
    changes.flatMap((change) => (change ? { at: change.index, commitment: change.body.reason } : [])),
  );
  return systems.map(({ name, mode }, place) => {
    const changed = changes[place];
    return {
      name,
      mode,
      changed,
      reason: changed && (reasons.get(changed.body.reason)?.content as string | undefined),
    };
  });
}
