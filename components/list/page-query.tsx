import { ButtonLink } from "../ui/button.tsx";
import { SearchX } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { DeadEnd } from "../ui/states.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { AddressProvider } from "./address.tsx";
import { PeriodPicker } from "./period-picker.tsx";
import { PERIODS } from "./periods.ts";

/** For a page that has figures and no list. */
export function PagePeriod({ query, hasDefault = false }: { query: string; hasDefault?: boolean }) {
  return (
    <AddressProvider spelledQuery={hasDefault ? query : undefined}>
      <PeriodPicker query={query} />
    </AddressProvider>
  );
}

/** A page without a query bar still says which filter it is under. */
export function FilterNotice({ path, query }: { path: string; query: string }) {
  if (PERIODS.has(query)) return null;
  return (
    <Notice>
      Only for <Untrusted className="font-mono text-[13px]">{query}</Untrusted>. <Link href={path}>Show all</Link>
    </Notice>
  );
}

export function Unanswerable({ path, refusal }: { path: string; refusal: string }) {
  return (
    <DeadEnd
      icon={SearchX}
      title="This query cannot be answered."
      action={<ButtonLink href={path}>Drop the query</ButtonLink>}
    >
      <span role="alert">{refusal}</span>
    </DeadEnd>
  );
}
