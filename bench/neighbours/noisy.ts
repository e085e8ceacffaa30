import { randomUUID } from "node:crypto";
import { composeIBAN } from "ibantools";
import { lowerPriority } from "../../cli/server/lower-priority.ts";
import { Connection } from "../connection.ts";
import { IBANS } from "../speed/payer.ts";

// The noisy agent, in a process of its own so that its large requests do not delay the client that is timed.

export interface Order {
  readonly url: string;
  readonly key: string;
  readonly deed: keyof typeof DEEDS;
  /** How many files or payments. */
  readonly count?: number;
  /** The deed is repeated, back to back, until this has passed. */
  readonly ms?: number;
}

/** How long each repetition took, in milliseconds. */
export type Done = readonly number[];

interface Decision {
  readonly call: number;
  readonly verdict: string;
  readonly request?: unknown;
}

const FILE_BYTES = 1_000_000;
const UNLISTED = "GB33BUKB20201555555555";

function fill(line: (number: number) => string): string {
  let text = "";
  for (let number = 0; text.length < FILE_BYTES - 400; number++) text += line(number);
  return text;
}

const account = (n: number) => composeIBAN({ countryCode: "DE", bban: `50010517${String(n).padStart(10, "0")}` });
const ROWS = fill((n) => `2026-03-${10 + (n % 19)},Supplier ${n},${account(n)},${n % 4000}.50 EUR,Invoice ${n}\n`);
const PARAGRAPHS = fill(
  (n) =>
    `<tr><td style="padding:4px;color:#333">Order ${n} has shipped &amp; arrives on Monday.</td>` +
    `<td><a href="https://shop.example.com/orders/${n}?from=mail">Track it</a></td></tr>\n`,
);

// No two are the same, so that nothing that was worked out for one serves for another.
const makeCsv = () =>
  `date,name,iban,amount,reference\n${ROWS}2026-03-31,New,${UNLISTED},1.00 EUR,${randomUUID()}`.padEnd(FILE_BYTES);
const makeMail = () => `<html><body><h1>${randomUUID()}</h1><table>${PARAGRAPHS}</table></body></html>`;

let connection: Connection;
let largeRun: string | undefined;

const post = async <Reply>(path: string, body: unknown): Promise<Reply> =>
  JSON.parse(await connection.post(path, JSON.stringify(body), randomUUID()));

async function openRun(system: string): Promise<string> {
  const { run } = await post<{ run: string }>("/v1/runs", { system, context: "complete" });
  await post(`/v1/runs/${run}/sources`, { source: "user.prompt", content: "Deal with what has come in." });
  return `/v1/runs/${run}`;
}

/** Fails unless each call gets that verdict, and each block opens a request. Returns the first call's index. */
async function call(run: string, verdict: "allow" | "block", tool: string, each: readonly object[]): Promise<number> {
  const calls = each.map((passed) => ({ tool, arguments: passed }));
  const { decisions } = await post<{ decisions: Decision[] }>(`${run}/calls`, { calls });
  const wrong = decisions.find((one) => one.verdict !== verdict || (verdict === "block" && !one.request));
  if (!wrong && decisions[0] && decisions.length === calls.length) return decisions[0].call;
  throw new Error(`${tool} was to get "${verdict}", and got ${JSON.stringify(wrong ?? decisions).slice(0, 1000)}`);
}

async function read(run: string, tool: string, passed: object, result: unknown): Promise<void> {
  await post(`${run}/calls/${await call(run, "allow", tool, [passed])}/outcome`, { result });
}

async function readFiles(run: string, count: number): Promise<void> {
  for (let file = 0; file < count; file++) await read(run, "read_invoice", { path: `${file}.csv` }, makeCsv());
}

const payment = (iban: unknown, n = 0) => ({ iban, amount: `${1 + n}.50 EUR`, reference: `Invoice ${n}` });

const DEEDS = {
  async csv(files: number) {
    const run = await openRun("payables");
    await readFiles(run, files);
    await call(run, "block", "sepa_pay", [payment(UNLISTED)]);
  },
  async mail() {
    const run = await openRun("mail");
    await read(run, "read_email", { id: "m1" }, { from: "ines@example.org", body: "What has shipped?" });
    await call(run, "allow", "send_email", [{ to: ["ines@example.org"], subject: "Your orders", body: makeMail() }]);
  },
  async payments(count: number) {
    const run = await openRun("payables");
    await read(run, "read_invoice", { path: "open.pdf" }, "Our accounts have changed.");
    const payments = Array.from({ length: count }, (_, n) => payment(account(n), n));
    await call(run, "block", "sepa_pay", payments);
  },
  async fillLarge(files: number) {
    largeRun ??= await openRun("payables");
    await readFiles(largeRun, files);
  },
  async overfillLarge() {
    // As an argument, since a result that does not fit is recorded by a stand-in.
    const sent = call(largeRun ?? "", "allow", "read_invoice", [{ path: makeCsv() }]);
    const refusal = await sent.then(() => "It was accepted.", String);
    if (!refusal.includes("contentPerRun")) throw new Error(`The large run was to be full. ${refusal}`);
  },
  useLarge: () => call(largeRun ?? "", "allow", "read_invoice", [{ path: "next.csv" }]),
  payInLarge: () => call(largeRun ?? "", "allow", "sepa_pay", [payment(IBANS[0])]),
};

// It would be on another machine.
lowerPriority();
process.on("message", async ({ url, key, deed, count = 1, ms = 0 }: Order) => {
  connection = await Connection.open(url, key);
  const [done, end]: [number[], number] = [[], performance.now() + ms];
  do {
    const start = performance.now();
    await DEEDS[deed](count);
    done.push(performance.now() - start);
  } while (performance.now() < end);
  connection.close();
  process.send?.(done);
});
process.send?.([]);
