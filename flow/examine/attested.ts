import { computePin } from "../content/pin.ts";
import type { OutcomeCommand } from "../decide/outcome.ts";
import type { AttestCommand } from "../decide/value.ts";
import type { ContentFacts } from "../events/value.ts";
import { isUntrusted } from "../label.ts";
import type { Source } from "../policy/policy.ts";
import { callIn } from "../run/state.ts";
import type { RunContent } from "./content.ts";
import { echoes } from "./echo.ts";
import type { Evidence } from "./trusted-set.ts";

function examineContent(source: Source | undefined, commitment: string, content: RunContent): ContentFacts {
  if (!source) return { parsed: false };
  const unpinned = source.pinned && !source.pinned.includes(computePin(content.get(commitment)));
  return { parsed: content.parsed(commitment, source.format) !== undefined, unpinned: unpinned || undefined };
}

export function examineAttested({ scope, content }: Evidence, command: AttestCommand): ContentFacts {
  const source = command.source === null ? undefined : scope.policy.sources.get(command.source);
  return examineContent(source, command.content, content);
}

/** An error is never parsed: it has none of the result's fields, and offers no match. */
export function examineOutcome({ scope, content }: Evidence, command: OutcomeCommand): ContentFacts {
  const call = callIn(scope.family, scope.run, command.call);
  const { declared } = call;
  if (command.content === undefined || !declared) return { parsed: false };

  const facts = examineContent(declared.result, command.content, content);
  const parsed = facts.parsed && command.status === "ok";
  if (!declared.lookup || isUntrusted(declared.result.whole)) return { ...facts, parsed };
  const result = (parsed && content.parsed(command.content, declared.result.format)) || content.get(command.content);
  return { ...facts, parsed, echoed: echoes(call, result, content) || undefined };
}
