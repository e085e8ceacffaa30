import { computePin } from "../content/pin.ts";
import type { OutcomeCommand } from "../decide/outcome.ts";
import type { AttestCommand } from "../decide/value.ts";
import type { ContentFacts } from "../events/value.ts";
import { isUntrusted } from "../label.ts";
import type { Source } from "../policy/policy.ts";
import { callIn } from "../run/state.ts";
import { echoes } from "./echo.ts";
import type { Evidence } from "./trusted-set.ts";
import { isUnread } from "./unread.ts";

function examineContent(source: Source | undefined, commitment: string, { scope, content }: Evidence): ContentFacts {
  if (!source) return { parsed: false };
  const unpinned = source.pinned && !source.pinned.includes(computePin(content.get(commitment, "skim")));
  const unread = isUnread(scope, content.get(commitment, "skim")) || undefined;
  return { parsed: content.parses(commitment, source.format), unpinned: unpinned || undefined, unread };
}

export function examineAttested(evidence: Evidence, command: AttestCommand): ContentFacts {
  const { scope } = evidence;
  const source = command.source === null ? undefined : scope.policy.sources.get(command.source);
  return examineContent(source, command.content, evidence);
}

/** An error is never parsed: it has none of the result's fields, and offers no match. */
export function examineOutcome(evidence: Evidence, command: OutcomeCommand): ContentFacts {
  const { scope, content } = evidence;
  const call = callIn(scope.family, scope.run, command.call);
  const { declared } = call;
  if (command.content === undefined || !declared) return { parsed: false };

  const facts = examineContent(declared.result, command.content, evidence);
  const parsed = facts.parsed && command.status === "ok";
  if (!declared.lookup || isUntrusted(declared.result.whole)) return { ...facts, parsed };
  const { content: commitment } = command;
  const read = () => (parsed && content.parsed(commitment, declared.result.format)) || content.get(commitment);
  return { ...facts, parsed, echoed: echoes(call, read, evidence) || undefined };
}
