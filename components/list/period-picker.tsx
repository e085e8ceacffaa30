"use client";

import clsx from "clsx";
import { withPeriod } from "../../gate-worker/audit/browser.ts";
import { CONTROL } from "../ui/field.tsx";
import { useAddress } from "./address.tsx";
import { findPeriodTerm, PERIODS } from "./periods.ts";

export function PeriodPicker({ query }: { query: string }) {
  const { ask } = useAddress();
  const current = findPeriodTerm(query);
  return (
    <select
      aria-label="Period"
      value={current}
      onChange={({ target }) => ask(`${withPeriod(query, null, null)} ${target.value}`)}
      className={clsx(CONTROL, "h-9 lg:h-8 print:hidden")}
    >
      {!PERIODS.has(current) && <option value={current}>Chosen period</option>}
      {[...PERIODS].map(([term, name]) => (
        <option key={term} value={term}>
          {name}
        </option>
      ))}
    </select>
  );
}
