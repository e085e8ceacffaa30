"use client";

import { useRouter } from "next/navigation";
import { startTransition, useEffect, useOptimistic, useState } from "react";
import { useTimeZone } from "../time/time-zone.tsx";
import { ZONE_PARAMETER } from "../time/zone-in-address.ts";
import { Globe, type IconType, SunMoon } from "../ui/icons.tsx";
import { THEME_COOKIE, type Theme, TIME_ZONE_COOKIE } from "./preferences.ts";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

interface PickerProps {
  name: string;
  icon: IconType;
  cookie: string;
  value: string;
  /** Where an address can overrule the cookie, its parameter. */
  parameter?: string;
  options: readonly (readonly [value: string, text: string])[];
}

function Picker({ name, icon: Icon, cookie, parameter, value, options }: PickerProps) {
  const router = useRouter();
  const [shown, show] = useOptimistic(value);
  function choose(chosen: string) {
    show(chosen);
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing from browsers that are still in use.
    document.cookie = `${cookie}=${encodeURIComponent(chosen)}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    const parameters = new URLSearchParams(location.search);
    if (parameter && parameters.has(parameter)) {
      parameters.set(parameter, chosen);
      router.replace(`?${parameters}`, { scroll: false });
    }
    router.refresh();
  }
  return (
    <div className="flex items-center gap-1.5 px-2 text-muted">
      <Icon className="size-4 shrink-0" />
      <select
        aria-label={name}
        value={shown}
        onChange={({ target }) => startTransition(() => choose(target.value))}
        className="h-7 w-full min-w-0 rounded-md truncate bg-surface pr-6 text-[13px] hover:text-ink"
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function TimeZonePicker() {
  const zone = useTimeZone();
  // Only the browser knows its own zone, and its list of zones may differ from the server's.
  const [known, setKnown] = useState<string[]>([]);
  useEffect(
    () => setKnown([Intl.DateTimeFormat().resolvedOptions().timeZone, ...Intl.supportedValuesOf("timeZone")]),
    [],
  );
  const options = [...new Set(["UTC", zone, ...known])].map((name) => [name, name.replaceAll("_", " ")] as const);
  return (
    <Picker
      name="Time zone"
      icon={Globe}
      cookie={TIME_ZONE_COOKIE}
      parameter={ZONE_PARAMETER}
      value={zone}
      options={options}
    />
  );
}

const THEME_NAMES = { system: "System theme", light: "Light", dark: "Dark" } satisfies Record<Theme, string>;

export function ThemePicker({ theme }: { theme: Theme }) {
  return (
    <Picker name="Theme" icon={SunMoon} cookie={THEME_COOKIE} value={theme} options={Object.entries(THEME_NAMES)} />
  );
}
