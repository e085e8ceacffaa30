import Papa from "papaparse";
import { type CheckedTree, checkTree } from "../../flow/change/checked-tree.ts";
import { listPath, POLICY_PATH } from "../../flow/change/tree.ts";
import type { Retrospective } from "../../flow/wire/change.ts";
import type { Desk, Draft } from "./desk.ts";

/** What the ledger cannot know of a new row, such as a phone number. It must never come from the untrusted document. */
const NOT_ON_FILE = "not on file";

/** Names come from a model, and go into permanent policy text only where they cannot be more than a name. */
const PLAIN_NAME = /^[A-Za-z_][\w-]{0,63}$/;

const lineEndOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

const appended = (text: string, line: string) =>
  `${text}${text === "" || text.endsWith("\n") ? "" : lineEndOf(text)}${line}${lineEndOf(text)}`;

/** In the file's own separator and order of columns. */
function withRow(csv: string, columns: readonly string[], cellOf: (column: string) => string): string {
  for (const delimiter of [",", ";", "\t", "|"]) {
    const rows = Papa.parse<string[]>(csv, { delimiter }).data.map((cells) =>
      cells.map((cell) => cell.trim().toLowerCase()),
    );
    const header = rows.find((cells) => columns.every((column) => cells.includes(column.toLowerCase())));
    const cells = header?.map((title) =>
      columns
        .filter((column) => column.toLowerCase() === title)
        .map(cellOf)
        .join(""),
    );
    if (cells) return appended(csv, Papa.unparse([cells], { delimiter }));
  }
  return appended(csv === "" ? `${columns.join(",")}\n` : csv, Papa.unparse([columns.map(cellOf)]));
}

function listEntry(
  { policy, files, lists }: CheckedTree,
  { tool, argument, value, count, events }: Retrospective["repeatedApprovals"][number],
): Draft[] {
  const rules = policy.tools.get(tool)?.parameters.get(argument)?.rules.endorse ?? [];
  const set = rules
    .flatMap(({ as }) => ("oneOf" in as ? as.oneOf : []))
    .find(({ source, field }) => field && lists.has(source));
  const list = set && policy.sources.get(set.source);
  if (!set?.field || !list || lists.get(list.name)?.some((row) => row[set.field ?? ""] === value)) return [];
  const path = listPath(list.name);
  const text = withRow(files.get(path) ?? "", [...list.fields.keys()], (column) =>
    column === set.field ? value : NOT_ON_FILE,
  );
  const summary = `Add to ${list.name} the ${set.field} that was signed for ${count} times at ${tool}.${argument}`;
  return [{ summary, files: { [path]: text }, evidence: events }];
}

/** A statement ends where the next line is no longer indented. */
function withoutRule(
  { policyText }: CheckedTree,
  { line, calls }: Retrospective["unusedRules"][number],
  version: number,
): Draft {
  const lines = policyText.split(/(?<=\n)/);
  const end = lines.findIndex((text, place) => place >= line && !/^[ \t]+[^\s#]/.test(text));
  const text = [...lines.slice(0, line - 1), ...(end < 0 ? [] : lines.slice(end))].join("");
  return {
    summary: `Remove the rule on line ${line}, which none of ${calls} calls has used`,
    files: { [POLICY_PATH]: text },
    evidence: [version],
  };
}

/** As strict as can be: every argument is critical, the result has no label, and no rule lets anything reach it. */
function declaration(
  { policyText }: CheckedTree,
  { tool, arguments: names, count, events }: Retrospective["undeclaredTools"][number],
): Draft[] {
  if (![tool, ...names].every((name) => PLAIN_NAME.test(name))) return [];
  const text = appended(policyText, `tool ${tool}(${names.map((name) => `${name}?: Json critical`).join(", ")})`);
  return [
    {
      summary: `Declare ${tool}, which was blocked ${count} times for being undeclared`,
      files: { [POLICY_PATH]: text },
      evidence: events,
    },
  ];
}

/** One proposal for each thing that the past suggests. */
export function draftsFrom({ files, past }: Desk): Draft[] {
  const tree = checkTree(files);
  return [
    ...past.repeatedApprovals.flatMap((seen) => listEntry(tree, seen)),
    ...past.unusedRules.map((rule) => withoutRule(tree, rule, past.version)),
    ...past.undeclaredTools.flatMap((seen) => declaration(tree, seen)),
  ];
}
