import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { canonicalJson } from "../../ledger/format/canonical-json.ts";

/** What the first release wrote. No later change may edit it. */
export const stored = (name = "") => fileURLToPath(new URL(`./stored/${name}`, import.meta.url));

export async function eventsOf({ log }) {
  const events = [];
  for await (const page of log.read(0, log.head.size)) events.push(...page.map(({ entry }) => entry));
  return events;
}

export const newest = async (services, type) => (await eventsOf(services)).findLast((event) => event.type === type);

/** Every value that the vault still holds, as text. */
export async function contentOf({ log }, size) {
  const lines = [];
  for await (const page of log.scanContent(0, size)) {
    for (const { openings } of page) {
      for (const [commitment, { content }] of openings) lines.push(`${commitment} ${canonicalJson(content)}`);
    }
  }
  return lines.sort();
}

export const digestOf = (data) => createHash("sha256").update(data).digest("hex");
