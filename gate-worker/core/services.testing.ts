import { EMBEDDED } from "../../db/database.testing.ts";
import { POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { catalogPolicy } from "../agents/catalog/catalog.ts";
import { createKey } from "../governance/keys.ts";
import { createSystem } from "../governance/systems.ts";
import { FEATURES } from "../server/features.ts";
import { createApp } from "./api/app.ts";
import { openServices } from "./open-services.ts";

export const LISTED_IBAN = "DE89370400440532013000";
export const OTHER_IBAN = "GB33BUKB20201555555555";
export const SUPPLIERS = `iban,name,phone\n${LISTED_IBAN},Nordwind Papier,+49 30 23125 100\nFR1420041010050500013M02606,Atelier Brume,+33 1 99 00 12 34\n`;

/** A deployment in this process, without a listener or background jobs. `clock.now` moves its time. */
export async function testDeployment(kind = EMBEDDED, clock = { now: undefined }) {
  const place = await kind.create();
  const open = () =>
    openServices({ ...place, publicUrl: "http://localhost:4000", clock: () => clock.now ?? Date.now() });
  const deployment = {
    place,
    clock,
    services: await open(),
    app: undefined,

    /** Closes the log and opens it again, which empties every cache. */
    async restart() {
      await deployment.services.log.close();
      await deployment.reopen();
    },

    async reopen() {
      deployment.services = await open();
      deployment.app = createApp(deployment.services, FEATURES);
    },

    /** By default the catalog's `payments`, with two suppliers. */
    system(name, { policy = undefined, mode = "enforce", files = undefined } = {}) {
      const lists = files ?? (policy ? {} : { "lists/suppliers.csv": SUPPLIERS });
      const tree = new Map(Object.entries({ [POLICY_PATH]: policy ?? catalogPolicy("payments").text, ...lists }));
      return createSystem(deployment.services, CONSOLE, { name, mode, files: tree });
    },

    /** A new key, and a client that sends it. */
    async client(...rights) {
      const { secret, id } = await createKey(deployment.services, CONSOLE, { name: "Test agent", rights });
      const send = async (method, path, body, headers = {}) => {
        const response = await deployment.app.request(path, {
          method,
          headers: { authorization: `Bearer ${secret}`, "content-type": "application/json", ...headers },
          body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
        });
        const isJson = response.headers.get("content-type")?.includes("json");
        return {
          status: response.status,
          headers: response.headers,
          body: await (isJson ? response.json() : response.text()),
        };
      };
      return {
        id,
        secret,
        send,
        get: (path) => send("GET", path),
        /** The reply's body. Throws unless it succeeds. */
        async post(path, body = {}, headers = {}) {
          const reply = await send("POST", path, body, headers);
          if (reply.status >= 300) throw new Error(`${reply.status} on ${path}: ${reply.body.detail}`);
          return reply.body;
        },
      };
    },

    async events() {
      const { log } = deployment.services;
      const events = [];
      for await (const page of log.read(0, log.head.size)) events.push(...page.map(({ entry }) => entry));
      return events;
    },

    async destroy() {
      await deployment.services.log.close();
      await place.destroy();
    },
  };
  deployment.app = createApp(deployment.services, FEATURES);
  return deployment;
}
