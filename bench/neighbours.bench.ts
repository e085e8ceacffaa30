import { flowledger } from "../e2e/cli.testing.ts";
import type { Benchmark, Figure } from "./figure.ts";
import { run as purge } from "./neighbours/purge.ts";
import { compare, type Deed, Scene } from "./neighbours/scene.ts";
import { type Ledger, Stage } from "./stage.ts";

const TURNS = 3;
const WINDOW_MS = 1500;
/** Of a million bytes each. One more does not fit in 256 MiB. */
const FILES_IN_LARGE_RUN = 268;
const RESTARTS = 2;

/** A smaller scale takes fewer turns. What the agent does in one stays the same. */
const TABLE = {
  csv: { "24 CSV files and a block": { deed: "csv", count: 24 } },
  mail: { "a mail of 1 MB": { deed: "mail" } },
  payments: {
    "100 blocked payments": { deed: "payments", count: 100 },
    "500 blocked payments": { deed: "payments", count: 500 },
  },
} satisfies Record<string, Record<string, Deed>>;

async function measure(row: string, turns: number, takeTurn: (turn: number) => ReturnType<Scene["takeTurn"]>) {
  const taken = [];
  for (let turn = 0; turn < turns; turn++) taken.push(await takeTurn(turn));
  return compare(row, taken);
}

async function embeddedLedger(stage: Stage): Promise<Ledger> {
  const ledger = { folder: (await stage.ledger()).folder, url: "" };
  const { status, stderr } = await flowledger(ledger, ["migrate"]);
  if (status !== 0) throw new Error(`The embedded database was not made: ${stderr}`);
  return ledger;
}

const table =
  (rows: Record<string, Deed>, isEmbedded: boolean): Benchmark =>
  (report, scale) =>
    Stage.with(async (stage) => {
      const scene = await Scene.open(stage, await (isEmbedded ? embeddedLedger(stage) : stage.ledger()));
      for (const [row, deed] of Object.entries(rows)) {
        const name = isEmbedded ? `embedded, ${row}` : row;
        const takeTurn = () => scene.takeTurn({ ...deed, ms: WINDOW_MS });
        for (const figure of await measure(name, Math.ceil(TURNS * scale), takeTurn)) report(figure);
      }
    });

const large: Benchmark = (report, scale) =>
  Stage.with(async (stage) => {
    const scene = await Scene.open(stage, await stage.ledger());
    const [files, turns] = [Math.ceil(FILES_IN_LARGE_RUN * Math.min(scale, 1)), Math.ceil(TURNS * scale)];
    const run = `a run of ${Math.round((files * 1e6) / 2 ** 20)} MiB`;
    const show = (figures: Figure[]) => figures.forEach(report);

    const countIn = (turn: number) => Math.floor((files * (turn + 1)) / turns) - Math.floor((files * turn) / turns);
    show(await measure(`filling ${run}`, turns, (turn) => scene.takeTurn({ deed: "fillLarge", count: countIn(turn) })));
    if (files === FILES_IN_LARGE_RUN) await scene.order({ deed: "overfillLarge" });
    show(await measure(`small calls in ${run}`, turns, () => scene.takeTurn({ deed: "useLarge", ms: WINDOW_MS })));
    const reload = () => scene.restart().then(() => scene.takeTurn({ deed: "payInLarge" }));
    show(await measure(`loading ${run}`, Math.ceil(RESTARTS * scale), reload));
  });

const ALL_ROWS = { ...TABLE.csv, ...TABLE.mail, ...TABLE.payments };
const WHOLE = { table: table(ALL_ROWS, false), embedded: table(ALL_ROWS, true), large, purge };
const BY_PART: Record<string, Benchmark> = { ...WHOLE };
for (const [part, rows] of Object.entries(TABLE)) {
  BY_PART[part] = table(rows, false);
  BY_PART[`embedded-${part}`] = table(rows, true);
}

export const PARTS = Object.keys(BY_PART);

/** How long a quiet agent waits for its decisions beside one that does something large, and alone. */
export const run: Benchmark = async (report, scale, only) => {
  for (const part of only ? [only] : Object.keys(WHOLE)) await BY_PART[part]?.(report, scale);
};
