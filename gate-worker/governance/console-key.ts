import { CONSOLE } from "../../flow/events/scalars.ts";
import type { Services } from "../core/index.ts";
import { createKey, formatSecret } from "./keys.ts";

/**
 * The key under which the console acts where the rules ask for a key, made on first use. Its secret is derived from
 * the data folder's, so it gives nobody more than they hold. Once it is revoked, the next one is made.
 */
export async function consoleKey(
  services: Services,
  name: string,
  rights: readonly string[],
): Promise<{ id: string; secret: string }> {
  for (let generation = 0; ; generation++) {
    const id = `k_${services.pseudonyms.of("console key", JSON.stringify([generation, name, rights]))}`;
    const bytes = services.keys.derive(`console key ${id}`);
    const key = services.gate.governance.keys.get(id);
    if (!key) return createKey(services, CONSOLE, { name, rights }, { id, bytes });
    if (!key.revoked) return { id, secret: formatSecret(bytes) };
  }
}
