// Made the stored ledger and the snapshots, for the first release. See docs/compatibility.md.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { register } from "node:module";
import { BODIES } from "../../flow/events/event.ts";
import { stored } from "./read.ts";

if (existsSync(stored()) && !process.argv.includes("--replace")) {
  throw new Error("The stored ledger stands for those that users have. Give --replace only if none was released.");
}

// The browser's verifier is three quarters of a report's bytes, and no part of its format.
const PAGE = 'export const verifierPage = async () => "<!doctype html>Left out.";';
const hook = `export const load = (url, context, next) =>
  url.endsWith("/verifier-page.ts") ? { format: "module", source: '${PAGE}', shortCircuit: true } : next(url, context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);
const { writeFormat1 } = await import("./write.ts");
const { SURFACE, snapshotPath } = await import("../surface/surface.ts");

rmSync(stored(), { recursive: true, force: true });
const events = await writeFormat1();
const absent = Object.keys(BODIES).filter((type) => !events.some((event) => event.type === type));
console.log(`Wrote ${events.length} events, of every type but: ${absent.join(", ")}`);
for (const [name, describe] of Object.entries(SURFACE)) writeFileSync(snapshotPath(name), await describe());
