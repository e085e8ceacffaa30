import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import canonicalize from "canonicalize";
import { parseList } from "../content/list.ts";
import type { ListChange } from "../events/change.ts";
import type { PolicyShelf } from "../governance/policy-shelf.ts";
import type { JsonObject } from "../json.ts";
import { parsePolicy } from "../policy/parse.ts";
import type { Policy } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import { newestRules, type Rules } from "../rules.ts";
import { findCollision, isTreePath } from "./surface.ts";
import { type Files, listPath, POLICY_PATH } from "./tree.ts";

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

/**
 * Refuses a tree that could not be put in force, and one with a file that would silently do nothing.
 * With a log's `policies`, a text that has been in force there is read as it was then.
 */
export function checkTree(files: Files, policies?: PolicyShelf): CheckedTree {
  const policyText = files.get(POLICY_PATH);
  if (policyText === undefined) throw new Refusal("invalid", `The tree has no ${POLICY_PATH}.`);
  const under = policies?.rules(bytesToHex(sha256(utf8ToBytes(policyText)))) ?? newestRules();
  const policy = parsePolicy(policyText, under);
  const declared = [...policy.sources.values()].filter(({ kind }) => kind === "list");
  for (const path of files.keys()) {
    if (path.startsWith("lists/") && !declared.some(({ name }) => listPath(name) === path)) {
      throw new Refusal("invalid", `The policy declares no list for ${path}.`);
    }
    if (path !== POLICY_PATH && /^policy\/.*\.flow$/i.test(path)) {
      throw new Refusal("invalid", `A system has one policy, ${POLICY_PATH}: ${path} would have no effect.`);
    }
  }
  const lists = declared.map((source) => {
    const text = files.get(listPath(source.name));
    return [source.name, text === undefined ? [] : parseList(source, text)] as const;
  });
  return { files, policyText, under, policy, lists: new Map(lists) };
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

/** Rows are compared as parsed, so a list that is only saved differently adds and removes none. */
export function listChanges(before: CheckedTree, after: CheckedTree): ListChange[] {
  const rowsOf = (tree: CheckedTree, name: string) => new Set(tree.lists.get(name)?.map((row) => canonicalize(row)));
  return [...new Set([...before.lists.keys(), ...after.lists.keys()])].sort().flatMap((name) => {
    if (before.files.get(listPath(name)) === after.files.get(listPath(name))) return [];
    const [was, now] = [rowsOf(before, name), rowsOf(after, name)];
    const kept = [...now].filter((row) => was.has(row)).length;
    return [{ name, adds: now.size - kept, removes: was.size - kept }];
  });
}
