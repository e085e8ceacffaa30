import type { IncomingMessage, ServerResponse } from "node:http";
import { problemResponse } from "../../gate-worker/core/index.ts";

/** Answers with a problem, for a request that reaches no route. */
export async function refuse(incoming: IncomingMessage, outgoing: ServerResponse, error: unknown): Promise<void> {
  const problem = problemResponse(error);
  const text = await problem.text();
  incoming.resume();
  if (!outgoing.headersSent) outgoing.writeHead(problem.status, Object.fromEntries(problem.headers)).end(text);
}
