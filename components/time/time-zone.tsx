"use client";

import { createContext, type ReactNode, use } from "react";

const TimeZone = createContext("UTC");

export function TimeZoneProvider({ value, children }: { value: string; children: ReactNode }) {
  return <TimeZone value={value}>{children}</TimeZone>;
}

export const useTimeZone = (): string => use(TimeZone);
