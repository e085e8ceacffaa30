import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { gunzipSync } from "node:zlib";
import type { Visit } from "./explorer-pages.ts";
import { collectGarbage } from "./garbage.ts";

/** A refusal is a page too, and a quick one. So is a page that covers only a part of the ledger. */
const EXCUSES = ['role="alert"', "is not complete yet", "totals are not ready"];

/**
 * Milliseconds until the last byte. A full collection in this process would add 30 ms, so it is given no cause for one:
 * what `fetch` leaves behind, and unzipped pages that pile up, both are.
 */
export async function timeVisit(origin: string, { path, request: { method, headers, body } }: Visit): Promise<number> {
  collectGarbage({ type: "minor" });
  const start = performance.now();
  const sent = request(origin + path, { method, headers: { "accept-encoding": "gzip", ...headers } }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const chunks: Buffer[] = await response.toArray();
  const elapsed = performance.now() - start;

  const received = Buffer.concat(chunks);
  const page = response.headers["content-encoding"] === "gzip" ? gunzipSync(received) : received;
  const excuse = EXCUSES.map((text) => page.indexOf(text)).find((place) => place >= 0);
  if (response.statusCode === 200 && excuse === undefined) return elapsed;
  throw new Error(`${path} was not answered (${response.statusCode}): ${page.subarray(excuse).subarray(0, 900)}`);
}
