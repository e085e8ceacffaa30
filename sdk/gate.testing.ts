import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { signAs } from "../gate-worker/approvals/software-signer.ts";
import { testTreasury } from "../gate-worker/approvals/treasury.testing.ts";
import { connect } from "./index.ts";

/** A server on a free port of the loopback. `handle` is Node's request listener. */
export async function listen(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

/** A real gate on the loopback, with the system `payables` and its treasury. */
export async function testGate() {
  const { deployment, bea, cem, divergences } = await testTreasury();
  const server = await listen(
    getRequestListener((request) => deployment.app.fetch(request), { overrideGlobalObjects: false }),
  );
  const { url } = server;
  return {
    deployment,
    url,
    divergences,

    /** A new key: its client, and the environment that gives another process the same. */
    async key(...rights) {
      const { secret } = await deployment.client(...rights);
      return {
        gate: connect({ url, key: secret, timeoutMs: 60_000 }),
        secret,
        env: { FLOWLEDGER_URL: url, FLOWLEDGER_KEY: secret },
      };
    },

    async sign(request, decision = "approve") {
      for (const signer of decision === "approve" ? [bea, cem] : [bea]) {
        await signAs(deployment.services, signer, { request, decision, reason: "Called them back" });
      }
    },

    /** The events of one run, or with `family`, of its children too. */
    async eventsOf(run, { family = false } = {}) {
      return (await deployment.events()).filter(({ stream }) => (family ? stream.includes(run) : stream.endsWith(run)));
    },

    async destroy() {
      await server.close();
      await deployment.destroy();
    },
  };
}

/** A classifier that answers as text-embeddings-inference does. `state.score` maps a text to its score. */
export async function testClassifier(score) {
  const state = { score };
  const server = await listen(async (request, response) => {
    const { inputs } = await new Response(request).json();
    const scores = inputs.map(([text]) => state.score(text));
    if (scores.includes(undefined)) return response.writeHead(500).end("{}");
    const labelled = (malicious) => [
      { label: "MALICIOUS", score: malicious },
      { label: "BENIGN", score: 1 - malicious },
    ];
    response.end(JSON.stringify(scores.map(labelled)));
  });
  return Object.assign(state, server, { url: `${server.url}/predict` });
}
