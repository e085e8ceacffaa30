import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { parseList } from "../content/list.ts";
import type { ListChange } from "../events/change.ts";
import type { PolicyShelf } from "../governance/policy-shelf.ts";
import type { JsonObject } from "../json.ts";
import { parsePolicy } from "../policy/parse.ts";
import type { Policy, Source } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import { newestRules, type Rules } from "../rules.ts";
import { findCollision, isTreePath } from "./surface.ts";
import { type Files, isListPath, listPath, POLICY_PATH } from "./tree.ts";

/** A tree's files, with its policy and its lists parsed. */
export interface CheckedTree {
  readonly files: Files;
  readonly policyText: string;
  /** The rules that the policy was read under. */
  readonly under: Rules;
  readonly policy: Policy;
  /** A declared list that has no file is empty. */
  readonly lists: ReadonlyMap<string, readonly JsonObject[]>;
}

export const listDeclaredLists = ({ sources }: Policy): Source[] =>
  [...sources.values()].filter(({ kind }) => kind === "list");

/**
 * Refuses a tree that could not be put in force, and one with a file that would silently do nothing.
 * With a log's `policies`, a text that has been in force there is read as it was then.
 */
export function checkTree(files: Files, policies?: PolicyShelf): CheckedTree {
  const checked = checkPolicy(files, policies);
  const lists = listDeclaredLists(checked.policy).map((source) => {
    const text = files.get(listPath(source.name));
    return [source.name, text === undefined ? [] : parseList(source, text)] as const;
  });
  return { ...checked, lists: new Map(lists) };
}

/** All of that but the lists' rows. */
export function checkPolicy(files: Files, policies?: PolicyShelf): Omit<CheckedTree, "lists"> {
  const policyText = files.get(POLICY_PATH);
  if (policyText === undefined) throw new Refusal("invalid", `The tree has no ${POLICY_PATH}.`);
  const under = policies?.rules(bytesToHex(sha256(utf8ToBytes(policyText)))) ?? newestRules();
  const policy = parsePolicy(policyText, under);
  const declared = listDeclaredLists(policy);
  for (const path of files.keys()) {
    if (isListPath(path) && !declared.some(({ name }) => listPath(name) === path)) {
      throw new Refusal("invalid", `The policy declares no list for ${path}.`);
    }
    if (path !== POLICY_PATH && /^policy\/.*\.flow$/i.test(path)) {
      throw new Refusal("invalid", `A system has one policy, ${POLICY_PATH}: ${path} would have no effect.`);
    }
  }
  return { files, policyText, under, policy };
}

/** For files that come in by the console, which no proposal gate has seen. */
export function requireTreePaths(files: Files): void {
  for (const path of files.keys()) {
    if (!isTreePath(path))
      throw new Refusal("invalid", `${path} is no path of a governed tree: use ASCII letters, digits, _, - and dots.`);
    const other = findCollision(path, files.keys());
    if (other) throw new Refusal("invalid", `${path} and ${other} cannot be in one folder.`);
  }
}

/**
 * Rows are compared as parsed, so a list that is only saved differently adds and removes none. A row that is there
 * already counts as added again, or the count would tell a proposer who guessed it.
 */
export function listChanges(before: CheckedTree, after: CheckedTree): ListChange[] {
  return [...new Set([...before.lists.keys(), ...after.lists.keys()])].sort().flatMap((name) => {
    if (before.files.get(listPath(name)) === after.files.get(listPath(name))) return [];
    const columns = [before, after].flatMap(({ policy }) => [...(policy.sources.get(name)?.fields.keys() ?? [])]);
    const spell = (row: JsonObject) => JSON.stringify(row, columns);
    const [was = [], now = []] = [before.lists.get(name), after.lists.get(name)];
    const unmatched = new Map<string, number>();
    for (const text of was.map(spell)) unmatched.set(text, (unmatched.get(text) ?? 0) + 1);
    let kept = 0;
    for (const row of now) {
      const text = spell(row);
      const count = unmatched.get(text) ?? 0;
      if (count === 0) continue;
      unmatched.set(text, count - 1);
      kept++;
    }
    return [{ name, adds: now.length - kept, removes: was.length - kept }];
  });
}
