import type { Totals } from "../../gate-worker/queries/figures.ts";
import { KeepFresh } from "../list/refresh.tsx";
import { Figure, Figures } from "../ui/figures.tsx";
import { counted, listed } from "../ui/wording.ts";

/** Groups the digits as text: a sum never passes through a float. */
const grouped = (decimal: string) => decimal.replace(/^\d+/, (whole) => BigInt(whole).toLocaleString("en"));

export function CurrencyTotals({ totals: { currencies, hidden, erased, pending } }: { totals: Totals }) {
  const reasons = {
    "above your clearance": hidden,
    "whose content is erased": erased,
    "still being added up": pending,
  };
  const leftOut = Object.entries(reasons).flatMap(([reason, count]) =>
    count > 0 ? [`${counted(count, "call")} ${reason}`] : [],
  );
  return (
    <>
      {currencies.length > 0 && (
        <Figures>
          {currencies.flatMap(({ currency, allowed, allowedCalls, blocked, blockedCalls }) => [
            <Figure
              key={`${currency} allowed`}
              name="Verdict allow"
              value={`${grouped(allowed)} ${currency}`}
              note={`in ${counted(allowedCalls, "call")}`}
            />,
            <Figure
              key={`${currency} blocked`}
              name="Verdict block"
              value={`${grouped(blocked)} ${currency}`}
              note={`in ${counted(blockedCalls, "call")}`}
            />,
          ])}
        </Figures>
      )}
      {leftOut.length > 0 && <p className="text-muted text-xs">The totals leave out {listed(leftOut)}.</p>}
      {pending > 0 && <KeepFresh />}
    </>
  );
}
