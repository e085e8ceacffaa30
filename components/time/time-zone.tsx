"use client";

import { useSearchParams } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useMemo } from "react";
import { isTimeZone } from "../shell/preferences.ts";
import { inZone, ZONE_PARAMETER } from "./zone-in-address.ts";

const Zones = createContext({ zone: "UTC", preferred: "UTC" });

/** The address's zone rules, so that a link shows everyone the same rows. Without one, the reader's own does. */
export function TimeZoneProvider({ preferred, children }: { preferred: string; children: ReactNode }) {
  const parameters = useSearchParams();
  const asked = parameters.get(ZONE_PARAMETER);
  const zones = useMemo(
    () => ({ zone: asked && isTimeZone(asked) ? asked : preferred, preferred }),
    [asked, preferred],
  );
  // An address that was typed gets its zone here, before anyone can copy it.
  useEffect(() => {
    const href = `?${parameters}${location.hash}`;
    const pinned = inZone(href, preferred, preferred);
    if (pinned !== href) history.replaceState(null, "", pinned);
  }, [parameters, preferred]);
  return <Zones value={zones}>{children}</Zones>;
}

export const useTimeZone = (): string => use(Zones).zone;
export const usePreferredTimeZone = (): string => use(Zones).preferred;

/** Takes this page's zone along to another address. */
export function useInZone(): (href: string) => string {
  const { zone, preferred } = use(Zones);
  return (href) => inZone(href, zone, preferred);
}
