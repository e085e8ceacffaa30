import type { Benchmark } from "./figure.ts";

export const PARTS = ["ingest", "decisions", "latency", "size", "crowded", "rebuild", "verify", "growth"];

export const run: Benchmark = async (report, scale, only) => {
  for (const name of PARTS.filter((part) => only === undefined || part === only)) {
    console.error(`Measuring ${name}`);
    const part: { run: Benchmark } = await import(`./speed/${name}.ts`);
    await part.run(report, scale);
  }
};
