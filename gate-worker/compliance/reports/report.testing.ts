import { buffer } from "node:stream/consumers";
import { extractText } from "unpdf";
import { NODE } from "../../../evidence/verify/node-platform.ts";
import { verifyPack } from "../../../evidence/verify/verify-pack.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { makeReport } from "./make-report.ts";
import { downloadReport, orderReport } from "./orders.ts";
import { filesOf } from "./zip.testing.ts";

export async function fetchReport({ services }, report) {
  const { made, chunks } = await downloadReport(services, CONSOLE, report);
  const zip = await buffer(chunks);
  const files = await filesOf(zip);
  return { index: report, made, zip, files, json: JSON.parse(files.get("report.json")) };
}

export async function reportOn(deployment, request) {
  const ordered = await orderReport(deployment.services, CONSOLE, request);
  await makeReport(deployment.services, ordered);
  return fetchReport(deployment, ordered.index);
}

/** Each page's text, on one line. */
export async function pagesOf(pdf) {
  return (await extractText(new Uint8Array(pdf))).text.map((page) => page.replace(/\s+/g, " "));
}

export function verifyFiles(files) {
  const entries = [...files].map(([path, bytes]) => [path, { bytes: bytes.length, chunks: () => [bytes] }]);
  return verifyPack(async () => new Map(entries), { platform: NODE });
}
