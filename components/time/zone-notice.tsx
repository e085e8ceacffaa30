"use client";

import { useSearchParams } from "next/navigation";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { usePreferredTimeZone, useTimeZone } from "./time-zone.tsx";
import { ZONE_PARAMETER } from "./zone-in-address.ts";

/** Says so when an address has brought another zone than the reader's own. */
export function ZoneNotice() {
  const [zone, preferred] = [useTimeZone(), usePreferredTimeZone()];
  const parameters = new URLSearchParams(useSearchParams());
  const asked = parameters.get(ZONE_PARAMETER);
  if (!asked || asked === preferred) return null;
  if (asked !== zone) {
    return (
      <Notice tone="danger">
        "<Untrusted>{asked.slice(0, 60)}</Untrusted>" in the address is not a time zone. Dates and times are in {zone}.
      </Notice>
    );
  }
  parameters.set(ZONE_PARAMETER, preferred);
  return (
    <Notice>
      Dates and times are in {zone}, as this link asks. <Link href={`?${parameters}`}>Use {preferred}</Link>
    </Notice>
  );
}
