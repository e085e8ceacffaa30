import { eq } from "drizzle-orm";
import { query } from "../../db/query.ts";
import { texts as textsTable } from "../../db/schema/ledger.ts";
import { textDigest } from "../format/commitment.ts";
import { LedgerError } from "../format/error.ts";
import { nodeSha256 } from "../node-sha256.ts";
import { ask, type Connection, type Statement, type Store, tampered } from "./store.ts";

/** Takes texts by their digests. */
export function upsertTexts(sql: Connection, texts: ReadonlyMap<string, string>): Statement {
  return sql`
    insert into texts (digest, text) select * from unnest(${[...texts.keys()]}::text[], ${[...texts.values()]}::text[])
    on conflict (digest) do update set text = excluded.text where texts.text <> excluded.text`;
}

export async function readText({ sql }: Store, digest: string): Promise<string> {
  const isDigest = /^[0-9a-f]{64}$/.test(digest);
  const [row] = isDigest ? await ask(query(sql).select().from(textsTable).where(eq(textsTable.digest, digest))) : [];
  if (row === undefined) throw new LedgerError("not-found", `The log keeps no text with the digest ${digest}.`);
  if (textDigest(nodeSha256, row.text) !== digest) throw tampered(undefined, `The text ${digest} has been edited.`);
  return row.text;
}
