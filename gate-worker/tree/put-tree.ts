import { parseList } from "../../flow/content/list.ts";
import type { Body } from "../../flow/events/event.ts";
import { systemOf, type Tree } from "../../flow/governance/state.ts";
import { parsePolicy } from "../../flow/policy/parse.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Recorder } from "../gate/recorder.ts";

export const POLICY_PATH = "policy/policy.flow";

export const listPath = (name: string): string => `lists/${name}.csv`;

/** A governed tree: each file's text by its path. */
export type Files = ReadonlyMap<string, string>;

type Authority = Pick<Body<"tree.changed">, "proposal" | "proposer" | "signers" | "restores">;

/** Checks a whole tree and puts it in force. The policy is kept for good; every other file goes into the vault. */
export function putTree(
  recorder: Recorder,
  actor: string,
  system: string,
  files: Files,
  authority: Authority = {},
): Tree {
  const text = files.get(POLICY_PATH);
  if (text === undefined) throw new Refusal("invalid", `The tree has no ${POLICY_PATH}.`);
  const declared = [...parsePolicy(text).sources.values()].filter(({ kind }) => kind === "list");
  const policy = recorder.keep(text);
  recorder.governance.policies.add(policy, text);

  const stored = new Map(
    [...files]
      .filter(([path]) => path !== POLICY_PATH)
      .map(([path, file]) => [path, { at: recorder.next, commitment: recorder.commit(file) }]),
  );
  const stray = [...stored.keys()].find(
    (path) => path.startsWith("lists/") && !declared.some(({ name }) => listPath(name) === path),
  );
  if (stray) throw new Refusal("invalid", `The policy declares no list for ${stray}.`);
  const lists = declared.flatMap((source) => {
    const [file, content] = [files.get(listPath(source.name)), stored.get(listPath(source.name))];
    if (file === undefined || !content) return [];
    parseList(source, file);
    return [{ name: source.name, content }];
  });

  const base = systemOf(recorder.governance, system).trees.at(-1)?.index ?? null;
  const manifest = recorder.commit(Object.fromEntries(stored));
  return recorder.append("tree.changed", actor, { system, base, policy, lists, manifest, ...authority });
}
