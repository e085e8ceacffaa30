import { cookies } from "next/headers";
import { isTimeZone, THEME_COOKIE, THEMES, type Theme, TIME_ZONE_COOKIE } from "../components/shell/preferences.ts";

/** The one setting that rules every table, chart, filter and export. */
export async function viewerTimeZone(): Promise<string> {
  const chosen = (await cookies()).get(TIME_ZONE_COOKIE)?.value;
  return chosen && isTimeZone(chosen) ? chosen : "UTC";
}

export async function viewerTheme(): Promise<Theme> {
  const chosen = (await cookies()).get(THEME_COOKIE)?.value;
  return THEMES.find((theme) => theme === chosen) ?? "system";
}
