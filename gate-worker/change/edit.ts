import { diffBetween } from "../../flow/change/diff.ts";
import { isListPath } from "../../flow/change/tree.ts";
import { Refusal } from "../../flow/refusal.ts";
import { proposalRequest } from "../../flow/wire/change.ts";
import { createReader } from "../audit/index.ts";
import type { Services } from "../core/index.ts";
import { parsed } from "../core/index.ts";
import { propose } from "./propose.ts";
import { treeForReader } from "./versions.ts";

export interface Edit {
  readonly system: string;
  readonly base: number;
  readonly path: string;
  /** Empty to delete the file. */
  readonly text: string;
  readonly summary: string;
  /** Event numbers, as people type them. */
  readonly evidence: string;
}

/** The editor checks a whole list after each pause in typing. A longer list is changed from a file, on its own page. */
const LONGEST_EDITED_LIST = 256 * 1024;

export const isEditable = (path: string, text = ""): boolean => !isListPath(path) || text.length <= LONGEST_EDITED_LIST;

/** A person's edit of one file. It becomes a diff, and meets the proposal gate like any other. */
export async function proposeEdit(
  services: Services,
  person: string,
  { system, base, path, text, summary, evidence }: Edit,
) {
  const { files, hidden } = await treeForReader(services, createReader(services, person), system, base);
  if (hidden.includes(path)) throw new Refusal("forbidden", `${path} is above your clearance.`);
  const cited = evidence.split(/[\s,;#]+/).filter((word) => word !== "");
  const stray = cited.find((word) => !/^\d{1,15}$/.test(word));
  if (stray !== undefined) throw new Refusal("invalid", `"${stray.slice(0, 40)}" is not the number of an event.`);

  const after = new Map(files);
  if (text === "") after.delete(path);
  else after.set(path, text);
  const diff = diffBetween(files, after);
  if (diff === "") throw new Refusal("invalid", "You have changed nothing.");
  return propose(services, person, {
    ...parsed(proposalRequest, { base, diff, summary, evidence: cited.map(Number) }, "The proposal"),
    system,
  });
}
