import { expect, test } from "vitest";
import { withoutPostgres } from "../../db/database.testing.ts";
import { KINDS } from "./kinds.ts";
import { runRounds } from "./rounds.ts";

test.skipIf(withoutPostgres)(
  "each kind of fault, once and under load, breaks no rule",
  { timeout: 900_000 },
  async () => {
    const { totals, skipped } = await runRounds({ rounds: KINDS.length, seed: "short", kinds: KINDS });
    if (skipped.length > 0) console.warn(`Skipped, since this user may not mount a tmpfs: ${skipped.join(", ")}.`);
    const sumOf = (what) => [...totals.values()].reduce((sum, figures) => sum + (figures[what] ?? 0), 0);
    expect([...totals].filter(([, { rounds }]) => !rounds)).toEqual([]);
    for (const what of ["writes in flight", "failed", "recovered", "approvals used", "checkpoints"]) {
      expect(sumOf(what), what).toBeGreaterThan(0);
    }
  },
);
