import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Refusal } from "../../../flow/refusal.ts";

export const SIGN_IN_MS = 5 * 60_000;

/** Where the browser comes back to. Only an answer with this sign-in's `state` counts. */
export async function openCallback(port: number) {
  const state = randomUUID();
  const server = createServer((request, response) => {
    const answer = URL.parse(request.url ?? "", "http://localhost")?.searchParams;
    const isOurs = answer?.get("state") === state;
    response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" });
    response.end(isOurs ? "Flowledger has the answer. You can close this page." : "This sign-in is not awaited.");
    if (isOurs) server.emit("answer", answer);
  });
  await once(server.listen(port, "127.0.0.1").unref(), "listening");
  return {
    state,
    port: (server.address() as AddressInfo).port,
    async wait(): Promise<URLSearchParams> {
      const [answer] = await once(server, "answer", { signal: AbortSignal.timeout(SIGN_IN_MS) }).catch(() => []);
      if (!answer) throw new Refusal("unauthenticated", "Nobody signed in within five minutes.");
      return answer;
    },
    close: () => void server.close(),
  };
}
