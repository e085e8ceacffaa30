import { isUntrusted } from "../label.ts";
import { newestRules, type Rules } from "../rules.ts";
import { listEqualities, MOST_TRIES } from "./condition.ts";
import { formatPath, hasCritical, listTargets } from "./paths.ts";
import type { ApproveRule, Condition, OriginName, Parameter, Part, Policy, Tool } from "./policy.ts";
import type { Problem } from "./problem.ts";

/** Something in a valid policy that does less, or more, than it seems to. */
export type Caution = Omit<Problem, "column">;

// biome-ignore format: a list of words
const DESTROYING = new Set([
  "delete", "remove", "rm", "drop", "destroy", "erase", "purge", "wipe", "clear", "truncate", "trash", "unlink", "cancel",
  "revoke", "kill", "terminate", "write", "overwrite", "replace", "edit", "update", "set", "reset", "change", "move", "rename",
]);

/** By its declared kind, or by a verb in its name. */
export function destroys({ name, kind, lookup }: Pick<Tool, "name" | "kind" | "lookup">): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
  return !lookup && ((kind !== undefined && kind !== "subagent") || words.some((word) => DESTROYING.has(word)));
}

/** The set is a tool's result that offers no match once the tool was called with untrusted arguments. */
export function closesWhenTainted({ tools }: Policy, { source, field }: OriginName, { issuedFields }: Rules): boolean {
  const tool = tools.get(source);
  return tool !== undefined && !tool.lookup && !(issuedFields && field !== undefined && hasCritical(tool));
}

/** The tests that a condition is made of, whatever joins or negates them. */
function listTests(condition: Condition | undefined): Condition[] {
  if (condition?.kind === "some") return [condition, ...listTests(condition.has)];
  if (condition && "of" in condition) return [condition.of].flat().flatMap(listTests);
  return condition ? [condition] : [];
}

function cautionsOnNaming({ sources }: Policy, tool: Tool, { name, rules }: Parameter | Part): Caution[] {
  // A tool that does several things may be held to the harmless ones, as by `method == "create"`.
  const picksAction = (test: Condition) =>
    "subject" in test && tool.parameters.get(test.subject.argument)?.type.kind === "Enum";
  if (rules.allow.length > 0 && rules.allow.every(({ condition }) => listTests(condition).some(picksAction))) return [];
  const matches = [
    ...rules.endorse.map(({ line, as }) => ({ line, sets: "oneOf" in as && !as.after ? as.oneOf : [] })),
    ...rules.allow.map(({ line, condition }) => ({
      line,
      sets: listTests(condition).flatMap((test) =>
        test.kind === "one-of" && test.subject.steps.length === 0 && formatPath(test.subject) === name ? test.sets : [],
      ),
    })),
  ];
  return matches.flatMap(({ line, sets }) => {
    const prose = sets.find(({ source, field }) => field === undefined && sources.get(source)?.kind === "source");
    if (!prose) return [];
    return {
      line,
      message: `Naming is not consent: \`${tool.name}\` seems to destroy or overwrite, and anything that \`${prose.source}\` mentions passes as \`${name}\`, even what was only to be read.`,
      hint: 'Let people `approve` it, match a list, or take only what follows the words that ask for it: `after "password to"`.',
    };
  });
}

function cautionsOnSets(policy: Policy): Caution[] {
  return [...policy.rules.values()].flatMap((rule) => {
    const tests = "condition" in rule ? listTests(rule.condition) : [];
    const sets =
      "as" in rule && "oneOf" in rule.as
        ? rule.as.oneOf
        : tests.flatMap((test) => (test.kind === "one-of" ? test.sets : []));
    const closed = sets
      .filter((set) => closesWhenTainted(policy, set, newestRules()))
      .map(({ source, field }) => ({
        message: `What \`${source}\` returns matches nothing if it is called after anything untrusted was read, since that text then chose its arguments.`,
        hint: `If it only reads, declare it a \`lookup\`. If it makes something, such as a draft, mark the arguments that say where that goes as \`critical\`${field === undefined ? ", and name a trusted field of its result" : ""}.`,
      }));
    const scans = tests.flatMap((test) =>
      test.kind === "some" && listEqualities(test.has).length === 0
        ? {
            message: `The rows of \`${test.set.source}\` cannot be looked up, so they are tried one by one. After ${MOST_TRIES} tries the condition counts as not known.`,
            hint: "Join a `ROW.COLUMN == ARGUMENT` to the rest with `and`.",
          }
        : [],
    );
    return [...closed, ...scans].map((caution) => ({ line: rule.line, ...caution }));
  });
}

/** `approve … when amount > 1000.00 EUR` reads as if it held larger calls. It only says who may sign for a held one. */
function cautionsOnTier({ line, condition }: ApproveRule, tool: Tool): Caution[] {
  if (condition?.kind !== "compare" || !condition.operator.startsWith(">") || condition.subject.steps.length > 0)
    return [];
  const name = formatPath(condition.subject);
  const isBound = (test: Condition) => test.kind === "compare" && formatPath(test.subject) === name;
  const allows =
    listTargets(tool).find(
      (target) => target.name === name || (name.startsWith(`${target.name}.`) && !("parts" in target)),
    )?.rules.allow ?? [];
  const all = [...listTargets(tool).flatMap(({ rules }) => rules.allow), ...(tool.call?.allow ?? [])];
  if (allows.length === 0 || all.some((rule) => listTests(rule.condition).some(isBound))) return [];
  return [
    {
      line,
      message: `This rule holds no call. It says who may sign for a blocked one, and no rule blocks \`${tool.name}\` for a \`${name}\` above this.`,
      hint: `Add \`${name} ${condition.operator === ">" ? "<=" : "<"} ${condition.literal}\` to the condition of the allow rule.`,
    },
  ];
}

function cautionsOnReaders({ sources, tools }: Policy): Caution[] {
  const restricted = [...sources.values()].filter(({ readers }) => readers);
  const controls = [...tools.values()].flatMap((tool) => tool.controls.filter(({ kind }) => kind === "readers"));
  const untrusted = restricted.flatMap(({ line, readers = [] }) =>
    readers
      .filter(({ label }) => isUntrusted(label))
      .map(({ path }) => ({
        line,
        message: `\`${path}\` is untrusted, so it names nobody as a reader.`,
        hint: "Declare the field `trusted` if no outsider can write to it.",
      })),
  );
  const unheeded =
    controls.length > 0
      ? []
      : restricted.map(({ line }) => ({
          line,
          message: "No argument is marked `recipients`, so these readers hold nothing back.",
          hint: "Mark each argument that says who gets the data.",
        }));
  const idle =
    restricted.length > 0
      ? []
      : controls.map(({ line }) => ({
          line,
          message: "Nothing names its `readers`, so every recipient passes.",
          hint: "Add `readers FIELD` to a result or a source.",
        }));
  return [...untrusted, ...unheeded, ...idle];
}

/** Spellings that are valid, and that a person in finance may well mean otherwise. */
function cautionsOnSpelling({ rules }: Policy): Caution[] {
  return [...rules.values()].flatMap(({ kind, line, text }) => {
    const unquoted = text.replace(/"(?:[^"\\]|\\.)*"/g, "");
    const [amount, whole, decimals] =
      /(?<![\w.])([1-9]\d{0,2})\.(\d{3}) [A-Za-z]{3}\b(?<! and| per)/.exec(unquoted) ?? [];
    const minutes = kind === "once" ? /\bwithin (\d+)m$/.exec(unquoted)?.[1] : undefined;
    const cautions: Caution[] = [];
    if (amount) {
      const hint = `For thousands, write \`${whole}${decimals}.00\`. For three decimals, add a zero.`;
      cautions.push({ line, message: `The point in \`${amount}\` is a decimal point.`, hint });
    }
    if (minutes) {
      const hint = `For months, write \`${Number(minutes) * 31}d\`. For minutes, write \`${Number(minutes) * 60}s\`.`;
      cautions.push({ line, message: `\`${minutes}m\` is in minutes. After that time, a repeat passes.`, hint });
    }
    return cautions;
  });
}

/** In the order of the text, each once. */
export function listCautions(policy: Policy): Caution[] {
  const ofTools = [...policy.tools.values()].flatMap((tool) => {
    const targets = listTargets(tool);
    const tiers = new Set(targets.flatMap(({ rules }) => rules.approve));
    return [
      ...(destroys(tool) ? targets.flatMap((target) => cautionsOnNaming(policy, tool, target)) : []),
      ...[...tiers].flatMap((rule) => cautionsOnTier(rule, tool)),
    ];
  });
  const all = [...ofTools, ...cautionsOnSets(policy), ...cautionsOnReaders(policy), ...cautionsOnSpelling(policy)];
  return [...new Map(all.map((caution) => [caution.line + caution.message, caution])).values()].sort(
    (a, b) => a.line - b.line,
  );
}
