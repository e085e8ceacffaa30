import { hasExpired, type Key } from "../../../flow/governance/state.ts";
import { currentTime, readKeyUse, type Services } from "../../core/index.ts";
import { readTermHistory } from "../../worker/index.ts";

/** Long enough to get a new key through a company's change process. */
const WARN_BEFORE_MS = 14 * 86_400_000;

export interface ListedKey extends Key {
  readonly name: string | undefined;
  readonly status: "in force" | "expiring" | "expired" | "revoked";
  readonly lastUsed: string | undefined;
}

export const isKeyInForce = ({ status }: ListedKey): boolean => status === "in force" || status === "expiring";

function readStatus(key: Key, now: string): ListedKey["status"] {
  if (key.revoked) return "revoked";
  if (hasExpired(key, now)) return "expired";
  return key.expires && Date.parse(key.expires) - Date.parse(now) <= WARN_BEFORE_MS ? "expiring" : "in force";
}

/** API keys with their names, those in force first. The last use is the later of their last event and request. */
export async function listKeys(services: Services): Promise<ListedKey[]> {
  const keys = [...services.gate.governance.keys.values()];
  const names = await services.log.content(
    keys.map(({ created }) => ({ at: created.index, commitment: created.body.name })),
  );
  const history = await readTermHistory(services);
  const listed = await Promise.all(
    keys.map(async (key) => {
      const { key: id, name } = key.created.body;
      const [last] = await history.findNewest("actor", id);
      const uses = [last && new Date(last.time).toISOString(), await readKeyUse(services, id)];
      return {
        ...key,
        name: names.get(name)?.content as string | undefined,
        status: readStatus(key, currentTime(services)),
        lastUsed: uses
          .filter((time) => time !== undefined)
          .sort()
          .at(-1),
      };
    }),
  );
  return listed.sort((one, other) => Number(isKeyInForce(other)) - Number(isKeyInForce(one)));
}
