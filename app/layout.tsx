import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TimeZoneProvider } from "../components/time/time-zone.tsx";
import { preferredTimeZone, viewerTheme } from "./preferences.ts";
import "./theme.css";

export const dynamic = "force-dynamic";

export const metadata: Metadata = {
  title: { default: "Flowledger", template: "%s · Flowledger" },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" data-theme={await viewerTheme()}>
      <body>
        <TimeZoneProvider preferred={await preferredTimeZone()}>{children}</TimeZoneProvider>
      </body>
    </html>
  );
}
