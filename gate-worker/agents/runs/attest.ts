import type { z } from "zod";
import { BASE_PROMPT_PATH } from "../../../flow/change/tree.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { UNSEEN } from "../../../flow/run/provenance.ts";
import { HISTORY } from "../../../flow/run/unseen.ts";
import type { attestRequest } from "../../../flow/wire/requests.ts";
import { isStorable, pinApart, type Services, type Session } from "../../core/index.ts";
import { readTree, requireVersion } from "../../governance/index.ts";

/** Enters a value from a source. A list's content is the governed tree's, and never the caller's. */
export function attest(session: Session, run: string, request: z.infer<typeof attestRequest>): void {
  const { scope, lists } = session.evidence(run, "value.attested");
  const declared = scope.policy.sources.get(request.source);
  const unseen = (request.source === HISTORY && declared?.kind !== "list") || undefined;
  // A tool may be named like the source.
  const source = unseen && declared?.kind === "result" ? undefined : declared;
  const isList = source?.kind === "list";
  if (isList !== (request.content === undefined)) {
    throw new Refusal(
      "invalid",
      isList ? "A list's content comes from the governed tree: send none." : "The content is missing.",
    );
  }
  const content = isList ? lists.get(source.name) : request.content;
  if (content === undefined) throw new Refusal("conflict", "This list has been erased, or was lost in recovery.");
  if (isList && !isStorable(content)) {
    const hint = "Let `one of` or `some` check the value instead.";
    throw new Refusal("limit", `A run cannot take a copy of a list that is larger than 4 MiB (valueBytes). ${hint}`);
  }
  session.execute(run, {
    type: "value.attested",
    body: {
      source: source?.name ?? null,
      name: source ? undefined : session.keep(request.source),
      content: session.keep(content),
      stricter: request.stricter,
      screening: request.screening,
      read: request.read,
      unseen,
    },
  });
}

/** The source of a text that the host does not vouch for: it keeps its own only if people have fixed it beforehand. */
export async function findSource(
  services: Services,
  actor: string,
  run: string,
  request: z.infer<typeof attestRequest>,
) {
  const { source, content, ifFixed } = request;
  if (!ifFixed || content === undefined) return source;
  const { pinned, tree } = await services.gate.inspect(run, actor, (scope) => ({
    pinned: scope.policy.sources.get(source)?.pinned,
    tree: requireVersion(scope.governance, scope.system, scope.run.opened.body.tree),
  }));
  if (typeof content !== "string") return HISTORY;
  if (pinned) return pinned.includes(await pinApart(actor, content)) ? source : HISTORY;
  const { files } = await readTree(services, tree);
  return files.get(BASE_PROMPT_PATH)?.trim() === content.trim() ? source : HISTORY;
}

const SILENT_TURN = "The conversation went on, and its host did not say that it reports all that the model is given.";

/** The word that a run was opened with does not cover a later turn whose host is silent. */
export function enterSilentTurn(session: Session, run: string): void {
  const { closed, opened, context } = session.scope(run).run;
  if (closed || opened.body.context === undefined || context.origins.has(UNSEEN)) return;
  attest(session, run, { source: HISTORY, content: SILENT_TURN, read: true });
}
