import { cpSync } from "node:fs";
import { join } from "node:path";
import { EMBEDDED } from "../db/database.testing.ts";
import { assumeEvent } from "../flow/events/event.ts";
import { listCommitments } from "../flow/replay/commitments.ts";
import { STREAM_RULES } from "../gate-worker/core/gate/head-state.ts";
import { openServices } from "../gate-worker/core/open-services.ts";
import { loadKeys } from "../ledger/keys.ts";
import { openLog } from "../ledger/open.ts";

/**
 * What someone with the database and every key can do: write the log's first `size` events again, into a new database,
 * with their content and dates. `edit` may change each on the way. Returns a working deployment.
 */
export async function rewrite(honest, size: number, edit = (event, _transaction) => event, clock = { now: undefined }) {
  const place = await EMBEDDED.create();
  cpSync(join(honest.folder, "keys"), join(place.folder, "keys"), { recursive: true });
  const decider = { ...STREAM_RULES, caughtUp: async () => undefined, rolledBack: async () => undefined };
  let now = 0;
  const log = await openLog({ ...place, keys: await loadKeys(place.folder), decider, clock: () => now });
  for await (const page of honest.log.read(0, size)) {
    for (const event of page.map(assumeEvent)) {
      const openings = await honest.log.content(
        listCommitments(event).map((commitment) => ({ at: event.index, commitment })),
      );
      const digest = { "tree.changed": "policy", "anchor.added": "service", "anchor.recorded": "receipt" }[event.type];
      const text = digest && (await honest.log.text(event.body[digest]));
      const lists = await honest.log.content(
        event.type === "tree.changed" ? event.body.lists.map(({ content }) => content) : [],
      );
      now = Date.parse(event.time);
      await log.write({
        decide(transaction) {
          for (const { content, salt } of new Map([...openings, ...lists]).values()) {
            transaction.commit(content, Buffer.from(salt, "base64url"));
          }
          if (text) transaction.keep(text);
          const { stream, type, actor, body } = edit(event, transaction);
          transaction.append({ stream, type, actor, body });
        },
      });
    }
  }
  await log.close();
  const services = await openServices({ ...place, publicUrl: honest.publicUrl, clock: () => clock.now ?? Date.now() });
  return {
    services,
    async destroy() {
      await services.log.close();
      await place.destroy();
    },
  };
}
