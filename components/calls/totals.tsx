import { counted, listed } from "../../flow/wording.ts";
import type { Totals } from "../../gate-worker/audit/index.ts";
import { KeepFresh } from "../list/refresh.tsx";

const BOX =
  "flex flex-wrap items-baseline gap-x-8 gap-y-1 rounded-lg border bg-surface px-4 py-2.5 text-[13px] text-muted";

/** Groups the digits as text: a sum never passes through a float. */
const grouped = (decimal: string) => decimal.replace(/^\d+/, (whole) => BigInt(whole).toLocaleString("en"));

function Sum({ sum, currency, calls, verdict }: { sum: string; currency: string; calls: number; verdict: string }) {
  if (calls === 0) return null;
  return (
    <li>
      <span className="font-semibold text-base text-ink">
        {grouped(sum)} {currency}
      </span>{" "}
      in {counted(calls, verdict)}
    </li>
  );
}

/** By verdict and not by what was paid: in observe mode a block goes ahead, and an allow can fail. */
export function CurrencyTotals({ totals: { currencies, hidden, erased, pending } }: { totals: Totals }) {
  // A part of a sum would be taken for the whole.
  if (pending > 0) {
    return (
      <p role="status" className={BOX}>
        The totals are not ready. Amounts are stored encrypted, and those of {counted(pending, "call")} are still being
        read.
        <KeepFresh />
      </p>
    );
  }
  const reasons = { "above your clearance": hidden, "whose content is erased or lost": erased };
  const leftOut = Object.entries(reasons).flatMap(([reason, count]) =>
    count > 0 ? [`${counted(count, "call")} ${reason}`] : [],
  );
  if (currencies.length === 0 && leftOut.length === 0) return null;
  return (
    <ul aria-label="Totals" className={BOX}>
      {currencies.flatMap(({ currency, allowed, allowedCalls, blocked, blockedCalls }) => [
        <Sum key={`${currency} allowed`} sum={allowed} currency={currency} calls={allowedCalls} verdict="allow" />,
        <Sum key={`${currency} blocked`} sum={blocked} currency={currency} calls={blockedCalls} verdict="block" />,
      ])}
      {leftOut.length > 0 && <li>The sums of amounts leave out {listed(leftOut)}.</li>}
    </ul>
  );
}
