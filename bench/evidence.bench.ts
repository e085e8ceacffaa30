import { execFile } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { withDatabase, withServices } from "../cli/data-folder.ts";
import { EMBEDDED, POSTGRES, type TestPlace, withoutPostgres } from "../db/database.testing.ts";
import { formatTrust } from "../ledger/format/trust-file.ts";
import { WitnessFolder } from "../ledger/witness/folder.ts";
import { fillLog } from "./evidence-log.ts";
import type { Benchmark, Figure } from "./figure.ts";

const EVENTS = 1_000_000;
const MAX_MEGABYTES = 300;
const BIN = fileURLToPath(new URL("../cli/flowledger.js", import.meta.url));
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

/** Runs the built command as a user would, in a process of its own, whose peak resident memory is the figure. */
async function measure({ url = "" }: TestPlace, args: readonly string[]) {
  const start = performance.now();
  const env = { ...process.env, DATABASE_URL: url };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--import", PRINT_PEAK, BIN, ...args], {
    env,
  });
  const megabytes = (Number(/^peak (\d+)$/m.exec(stderr)?.[1]) * 1024) / 1e6;
  return { stdout, megabytes, seconds: (performance.now() - start) / 1000 };
}

async function exportAndVerify(place: TestPlace, events: number, report: (figure: Figure) => void): Promise<void> {
  const { folder, url = "" } = place;
  const witness = await WitnessFolder.open(join(folder, "witness"));
  const from = await withDatabase(
    folder,
    (database) => withServices({ folder, database }, (services) => fillLog(services, witness, events)),
    url,
  );
  const [pack, trust] = [join(folder, "pack.zip"), join(folder, "trust.txt")];
  writeFileSync(trust, formatTrust(witness.trust()));

  const idle = await measure(place, ["anchor", "key", "--data", folder]);
  const exported = await measure(place, [
    "export",
    "pack",
    "--from",
    from,
    "--anchored",
    "--out",
    pack,
    "--data",
    folder,
  ]);
  const verified = await measure(place, ["verify", pack, "--trust", trust, "--json"]);
  report({ name: "events verified", value: JSON.parse(verified.stdout).through + 1, atLeast: events });
  report({ name: "pack, MB", value: statSync(pack).size / 1e6 });
  report({ name: "a command that only opens the log, peak MB", value: idle.megabytes });
  // The embedded database lives in the command's own process, and takes more than the whole target by itself.
  report({ name: "export, peak MB", value: exported.megabytes, ...(url === "" ? {} : { atMost: MAX_MEGABYTES }) });
  report({ name: "export, seconds", value: exported.seconds });
  report({ name: "verify, peak MB", value: verified.megabytes, atMost: MAX_MEGABYTES });
  report({ name: "verify, seconds", value: verified.seconds });
}

/** On a Postgres server of its own. With EMBEDDED=1, or where Postgres is not installed, on the embedded database. */
export const run: Benchmark = async (report, scale) => {
  const kind = withoutPostgres || process.env.EMBEDDED ? EMBEDDED : POSTGRES;
  const place = await kind.place();
  try {
    await exportAndVerify(place, Math.ceil(EVENTS * scale), (figure) =>
      report({ ...figure, name: `${kind.name}: ${figure.name}` }),
    );
  } finally {
    await place.destroy();
  }
};
