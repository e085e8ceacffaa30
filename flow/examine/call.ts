import type { CallFacts } from "../decide/check-call.ts";
import type { ArgumentFacts, ValueFacts } from "../events/call.ts";
import type { Json } from "../json.ts";
import { isUntrusted } from "../label.ts";
import { type ConditionScope, fails, holds, reaches } from "../policy/condition.ts";
import { listPartValues } from "../policy/paths.ts";
import type { Condition, Parameter, Part, Rules, Tool } from "../policy/policy.ts";
import { type CallCommand, resolveCallInputs } from "../run/call-inputs.ts";
import { isText } from "../types/candidates.ts";
import { ungroup } from "../types/groups.ts";
import { toolUnder, typeUnder } from "../types/wide.ts";
import { conformed } from "./conformed.ts";
import { examineControl } from "./controls.ts";
import { isDelisted } from "./delisted.ts";
import { isCounting, type Measured, readDraw } from "./draws.ts";
import { resemblesRow } from "./look-alikes.ts";
import { findRepeated, identifyCall } from "./repeats.ts";
import { findRows } from "./rows.ts";
import { seenIn } from "./seen-in.ts";
import { examineCounted } from "./tally.ts";
import { type Evidence, trustedSet } from "./trusted-set.ts";
import { typedFacts } from "./typed-facts.ts";
import { isUnread } from "./unread.ts";

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function conditionScope(evidence: Evidence, tool: Tool, values: ReadonlyMap<string, Json>): ConditionScope {
  return {
    argument(name) {
      const [parameter, value] = [tool.parameters.get(name), values.get(name)];
      if (!parameter || value === undefined) return undefined;
      return { type: parameter.type, content: value, isUnread: isUnread(evidence.scope, value) };
    },
    isOneOf(sets, type, key) {
      const set = trustedSet(evidence, sets, type);
      if (set.find(key)) return true;
      // Spaces must not take an account off a list of those that are barred.
      const joined = evidence.scope.rules.groupedText && isText(type) ? ungroup(key) : undefined;
      if (joined !== undefined && set.find(joined)) return true;
      // A run's own values withhold a match on any doubt, so only lists that are all there can show that there is none.
      return sets.every(({ source }) => evidence.lists.has(source)) ? false : undefined;
    },
    resemblesRow: evidence.scope.rules.lookAlikesAreInDoubt
      ? (sets, type, key) => resemblesRow(evidence, sets, type, key)
      : undefined,
    findRows: (relation, cells) => findRows(evidence, tool, relation, cells),
  };
}

/** The lines of the rules whose conditions come out so. A condition that ends at many arguments is tried once. */
function linesWhere(test: typeof holds, scope: ConditionScope) {
  let outcomes: Map<number, boolean> | undefined;
  return (rules: readonly { readonly line: number; readonly condition?: Condition }[]): number[] => {
    const lines: number[] = [];
    for (const { line, condition } of rules) {
      if (!condition) continue;
      outcomes ??= new Map();
      if (!outcomes.has(line)) outcomes.set(line, test(condition, scope));
      if (outcomes.get(line)) lines.push(line);
    }
    return lines;
  };
}

/** All that a call's content says. It is the same for any time and any tally, so it can be made ahead of the decision. */
export interface CallReading {
  readonly facts: CallFacts;
  /** One for each limit and `once` of the tool. */
  readonly measures: readonly Measured[];
  /** Equal for calls that are the same. */
  readonly identity?: string | undefined;
}

export const examineCall = (evidence: Evidence, command: CallCommand): CallFacts =>
  countCall(evidence, command, readCall(evidence, command));

/** Completes a reading with what limits and `once` have counted. */
export function countCall({ scope, tally }: Evidence, { tool }: CallCommand, reading: CallReading): CallFacts {
  const { facts, measures } = reading;
  if (measures.length === 0) return facts;
  const declared = scope.policy.tools.get(tool ?? "")?.controls ?? [];
  let next = 0;
  const controls = facts.controls?.map((fact, at) => {
    const rule = declared[at];
    if (!rule || !isCounting(rule)) return fact;
    const measured = measures[next++];
    return measured ? examineCounted(scope, tally, rule, measured) : fact;
  });
  return Object.assign({}, facts, { controls });
}

/** With `identifies`, the reading has an identity even if there is no request yet to compare it with. */
export function readCall(evidence: Evidence, command: CallCommand, identifies = false): CallReading {
  const { scope } = evidence;
  const declared = command.tool === null ? undefined : scope.policy.tools.get(command.tool);
  const tool = declared && toolUnder(scope.rules, declared);
  if (!tool) return { facts: { arguments: command.arguments.map(() => ({ conforms: false })) }, measures: [] };

  const values = conformed(tool, command.arguments, evidence);
  const looksAt = conditionScope(evidence, tool, values);
  const [holding, reached, failing] = [
    linesWhere(holds, looksAt),
    linesWhere(reaches, looksAt),
    linesWhere(fails, looksAt),
  ];
  const ruleFacts = ({ allow, deny, approve }: Rules, typed?: ValueFacts["typed"], seen?: number): ValueFacts => ({
    conforms: true,
    holds: unlessEmpty(holding(allow).concat(reached(approve))),
    fails: unlessEmpty(failing(deny).concat(failing(approve))),
    typed,
    seenIn: seen,
  });

  const { inputs, context, joined } = resolveCallInputs(scope, command);
  const facts = command.arguments.map(({ name, value: handle }, position): ArgumentFacts => {
    const parameter = name === null ? undefined : tool.parameters.get(name);
    const whole = parameter && values.get(parameter.name);
    if (!parameter || whole === undefined) return { conforms: false };

    const label = inputs[position]?.label;
    const isModelWritten = handle === undefined && command.choice.plan === undefined && command.resumes === undefined;
    const examineValue = (target: Parameter | Part, value: Json): ValueFacts => {
      const { rules, type, critical } = target;
      const endorsements = typedFacts(evidence, rules.endorse, type, value);
      const breaksHardRule = critical && label !== undefined && isUntrusted(label) && endorsements.length === 0;
      return ruleFacts(
        rules,
        unlessEmpty([...endorsements, ...typedFacts(evidence, rules.release, type, value)]),
        isModelWritten && breaksHardRule && !scope.rules.listsCauses
          ? seenIn(evidence, target, value, context.link)
          : undefined,
      );
    };
    const fields =
      parameter.parts &&
      listPartValues({ type: parameter.type, content: whole }, parameter.parts).map(([part, value]) => ({
        name: part.name,
        ...examineValue({ ...part, type: typeUnder(scope.rules, part.type) }, value),
      }));
    const known = fields ? { conforms: true, fields } : examineValue(parameter, whole);
    return handle !== undefined && isDelisted(evidence, parameter, handle) ? { ...known, delisted: true } : known;
  });
  const identity = identifies || scope.family.requestsByTool.has(tool.name) ? identifyCall(tool, values) : undefined;
  const repeated = identity === undefined ? undefined : findRepeated(evidence, tool, identity);
  const controls = tool.controls.map((control) => examineControl(evidence, control, { tool, values, joined }));
  return {
    facts: {
      arguments: facts,
      decider: tool.call && ruleFacts(tool.call),
      controls: unlessEmpty(controls),
      repeats: repeated?.repeats,
      asked: repeated?.asked,
    },
    measures: tool.controls.filter(isCounting).map((rule) => readDraw(scope, rule, tool, values)),
    identity,
  };
}
