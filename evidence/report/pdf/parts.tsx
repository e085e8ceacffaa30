import { Page, Text, View } from "@react-pdf/renderer";
import type { ReactNode } from "react";
import { FONT_FAMILY } from "./fonts.ts";

export const COLOURS = {
  ink: "#17202b",
  muted: "#56606e",
  line: "#d5dae1",
  sunken: "#f3f5f8",
  accent: "#2450b8",
  chart: "#8ea9e4",
  ok: "#17663a",
  okSoft: "#e8f5ec",
  warning: "#805200",
  warningSoft: "#fdf3dc",
  danger: "#b3261e",
  dangerSoft: "#fdebe9",
} as const;

/** Of an A4 page between its margins, in points. */
export const WIDTH = 499;

type Children = { readonly children: ReactNode };

export function Sheet({ footer, children }: Children & { readonly footer: string }) {
  const foot = { position: "absolute", bottom: 26, fontSize: 7, color: COLOURS.muted } as const;
  return (
    <Page
      size="A4"
      style={{ fontFamily: FONT_FAMILY, fontSize: 9, color: COLOURS.ink, padding: 48, paddingBottom: 54 }}
    >
      {children}
      <Text fixed style={{ ...foot, left: 48 }}>
        {footer}
      </Text>
      <Text fixed style={{ ...foot, right: 48 }} render={(page) => `Page ${page.pageNumber} of ${page.totalPages}`} />
    </Page>
  );
}

export function Title({ children }: Children) {
  return <Text style={{ fontSize: 15, fontWeight: 700, marginBottom: 8 }}>{children}</Text>;
}

export function Heading({ children }: Children) {
  return (
    <Text minPresenceAhead={60} style={{ fontSize: 10.5, fontWeight: 700, marginTop: 14, marginBottom: 4 }}>
      {children}
    </Text>
  );
}

export function Paragraph({ children, muted = false }: Children & { readonly muted?: boolean }) {
  const look = muted ? { fontSize: 8, color: COLOURS.muted } : { fontSize: 9 };
  return <Text style={{ ...look, lineHeight: 1.4, marginBottom: 4 }}>{children}</Text>;
}

export function Bold({ children }: Children) {
  return <Text style={{ fontWeight: 700 }}>{children}</Text>;
}

/** A name, and beside it what is said of it. */
export function Entry({ name, width = 108, children }: Children & { readonly name: string; readonly width?: number }) {
  return (
    <View wrap={false} style={{ flexDirection: "row", paddingVertical: 1.5 }}>
      <Text style={{ width, paddingRight: 8, fontSize: 8.5, lineHeight: 1.35, color: COLOURS.muted }}>{name}</Text>
      <Text style={{ flex: 1, fontSize: 8.5, lineHeight: 1.35 }}>{children}</Text>
    </View>
  );
}
