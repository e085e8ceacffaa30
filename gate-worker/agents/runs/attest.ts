import type { z } from "zod";
import { Refusal } from "../../../flow/refusal.ts";
import type { attestRequest } from "../../../flow/wire/requests.ts";
import type { Session } from "../../core/index.ts";

/** Enters a value from a source. A list's content is the governed tree's, and never the caller's. */
export function attest(session: Session, run: string, request: z.infer<typeof attestRequest>): void {
  const { scope, lists } = session.evidence(run, "value.attested");
  const source = scope.policy.sources.get(request.source);
  const isList = source?.kind === "list";
  if (isList !== (request.content === undefined)) {
    throw new Refusal(
      "invalid",
      isList ? "A list's content comes from the governed tree: send none." : "The content is missing.",
    );
  }
  const content = isList ? lists.get(source.name) : request.content;
  if (content === undefined) throw new Refusal("conflict", "This list has been erased, or was lost in recovery.");
  session.execute(run, {
    type: "value.attested",
    body: {
      source: source?.name ?? null,
      name: source ? undefined : session.commit(request.source),
      content: session.commit(content),
      stricter: request.stricter,
      screening: request.screening,
      read: request.read,
    },
  });
}
