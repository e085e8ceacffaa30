import type { Command, Intent } from "../decide/command.ts";
import { valueIn } from "../run/state.ts";
import { examineAttested, examineOutcome } from "./attested.ts";
import { examineCall } from "./call.ts";
import { examineComputed } from "./computed.ts";
import type { Evidence } from "./trusted-set.ts";
import { typedFacts } from "./typed-facts.ts";

/** Not `{ ...body, facts }`: on Node 20 each such object gets its own hidden class, which slows every later read. */
export const withFacts = <Body extends object, Facts>(body: Body, facts: Facts) => Object.assign({}, body, { facts });

/** Content to facts. After this no rule looks at content, so a verdict replays once the content is gone. */
export function examine(evidence: Evidence, intent: Intent): Command {
  const { scope, content } = evidence;
  switch (intent.type) {
    case "value.attested":
      return { type: intent.type, body: withFacts(intent.body, examineAttested(evidence, intent.body)) };
    case "value.computed":
      return { type: intent.type, body: withFacts(intent.body, examineComputed(evidence, intent.body)) };
    case "call.decided":
      return { type: intent.type, body: withFacts(intent.body, examineCall(evidence, intent.body)) };
    case "call.finished":
      return { type: intent.type, body: withFacts(intent.body, examineOutcome(evidence, intent.body)) };
    case "plan.branched": {
      const condition = content.structured(valueIn(scope.family, scope.run, intent.body.condition));
      const typed = typedFacts(evidence, scope.policy.branchEndorsements, { kind: "Text" }, condition);
      return { type: intent.type, body: withFacts(intent.body, { typed }) };
    }
    default:
      return intent;
  }
}
