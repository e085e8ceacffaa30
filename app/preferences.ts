import { cookies, headers } from "next/headers";
import { isTimeZone, THEME_COOKIE, THEMES, type Theme, TIME_ZONE_COOKIE } from "../components/shell/preferences.ts";
import { ZONE_PARAMETER } from "../components/time/zone-in-address.ts";

const orNone = (name: string | null | undefined) => (name && isTimeZone(name) ? name : undefined);

export async function preferredTimeZone(): Promise<string> {
  return orNone((await cookies()).get(TIME_ZONE_COOKIE)?.value) ?? "UTC";
}

/** The one zone that rules every table, chart, filter and export: the address's, or else the viewer's own. */
export async function viewerTimeZone(): Promise<string> {
  const search = (await headers()).get("x-flowledger-path")?.replace(/^[^?]*/, "");
  return orNone(new URLSearchParams(search).get(ZONE_PARAMETER)) ?? preferredTimeZone();
}

export async function viewerTheme(): Promise<Theme> {
  const chosen = (await cookies()).get(THEME_COOKIE)?.value;
  return THEMES.find((theme) => theme === chosen) ?? "system";
}
