import { homedir } from "node:os";
import { basename, dirname, sep } from "node:path";
import { Refusal } from "../../../flow/refusal.ts";

export type Variables = Readonly<Record<string, string | null | undefined>>;

/** An editor keeps its file in a hidden folder of the project, such as `.vscode`. */
export function findProjectFolder(file: string): string {
  const folder = dirname(file);
  return basename(folder).startsWith(".") ? dirname(folder) : folder;
}

/** The names that VS Code and Cursor fill in themselves. */
export const listEditorVariables = (project: string): Variables => ({
  userHome: homedir(),
  workspaceFolder: project,
  workspaceFolderBasename: basename(project),
  pathSeparator: sep,
  "/": sep,
});

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`. */
export function expandVariables(text: string, variables: Variables): string {
  return text.replace(/\$\{(?:env:)?([^}]+?)(?::-([^}]*))?\}/g, (written, name: string, fallback?: string) => {
    if (name.startsWith("input:")) {
      throw new Refusal("invalid", `${written} is asked for by the editor. Put an environment variable in its place.`);
    }
    if (name.startsWith("FLOWLEDGER_")) throw new Refusal("invalid", `${written} is not given to a server.`);
    const given = Object.hasOwn(variables, name) ? variables[name] : undefined;
    const value = given || (fallback ?? given);
    if (value == null) throw new Refusal("invalid", `${written} is not set.`);
    return value;
  });
}

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir);
