/** A governed tree: each file's text by its path. */
export type Files = ReadonlyMap<string, string>;

export const FOLDERS = ["policy", "lists", "prompts", "skills", "agents"] as const;

export const POLICY_PATH = "policy/policy.flow";

/** It is in the tree, and outside what a proposal can touch. */
export const BASE_PROMPT_PATH = "prompts/base.md";

export const listPath = (name: string): string => `lists/${name}.csv`;

export const listName = (path: string): string => path.slice("lists/".length, -".csv".length);

export const isListPath = (path: string): boolean => path.startsWith("lists/");

export const changedPaths = (before: Files, after: Files): string[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path)).sort();
