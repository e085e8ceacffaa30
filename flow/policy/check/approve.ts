import { isUntrusted } from "../../label.ts";
import type { ApproveRule, OriginName } from "../policy.ts";
import type { ApproveSyntax, PathSyntax } from "../syntax/tree.ts";
import type { Scope } from "./declarations.ts";
import { checkDuration } from "./duration.ts";
import { resolveOrigin } from "./names.ts";

const LONGEST_WAIT_DAYS = 90;
/** Each is shown to the signer and bound by the signature. */
const MOST_CONFIRMATIONS = 8;
const LONGEST_CONFIRMATION = 300;

export function checkApproval(syntax: ApproveSyntax, scope: Scope): Omit<ApproveRule, "line" | "text"> {
  const { problems } = scope;
  const { quorum, group, within, passkeyOnly } = syntax;
  const withinMs = checkDuration(within, LONGEST_WAIT_DAYS, "A request cannot stay open for this time.", problems);
  const confirmations = syntax.confirmations.map(({ text, showing }, at) => {
    if (at === MOST_CONFIRMATIONS) problems.add(text, "Too many confirmations.", `Keep ${MOST_CONFIRMATIONS} at most.`);
    if (text.text.trim() === "" || text.text.length > LONGEST_CONFIRMATION) {
      problems.add(text, "A signer cannot confirm this.", `Write 1 to ${LONGEST_CONFIRMATION} characters.`);
    }
    return { text: text.text, showing: showing.flatMap((path) => resolveShown(path, scope) ?? []) };
  });
  return { kind: "approve", quorum, group: group.text, withinMs, passkeyOnly, confirmations };
}

/** A phone number for a call-back is worthless if it came from the invoice. */
function resolveShown(path: PathSyntax, scope: Scope): OriginName | undefined {
  const origin = resolveOrigin(path, scope);
  if (!origin) return undefined;
  const source = scope.sources.get(origin.source);
  const field = source?.fields.get(origin.field ?? "");
  if (source?.kind === "list" && field && !isUntrusted(field.label)) return origin;
  const hint = "Signers rely on what is shown, so name a column such as `suppliers.phone`.";
  return scope.problems.add(path, `\`${path.text}\` is not a trusted field of a list.`, hint);
}
