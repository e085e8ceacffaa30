import { Text, View } from "@react-pdf/renderer";
import { formatCount, listed } from "../../../flow/wording.ts";
import { localTime } from "../figures/calendar.ts";
import { spanMilliseconds } from "../figures/section.ts";
import { principalName } from "../names.ts";
import type { FullReport, Report } from "../report.ts";
import { listGaps } from "../text/gaps.ts";
import { declared } from "../text/profile.ts";
import { isEmpty, summariseIntegrity, summariseReport } from "../text/summary.ts";
import { describePeriod } from "../text/wording.ts";
import { VerdictChart } from "./charts.tsx";
import { Bold, COLOURS, Entry, Heading, Paragraph } from "./parts.tsx";

function IntegrityBox({ report }: { readonly report: Report }) {
  const { tone, title, text } = summariseIntegrity(report);
  const box = { backgroundColor: COLOURS[`${tone}Soft`], borderLeft: `3pt solid ${COLOURS[tone]}` };
  return (
    <View style={{ ...box, marginTop: 10, paddingVertical: 7, paddingHorizontal: 9 }}>
      <Text style={{ fontSize: 10.5, fontWeight: 700, color: COLOURS[tone], marginBottom: 3 }}>{title}</Text>
      <Text style={{ fontSize: 8.5, lineHeight: 1.35 }}>{text}</Text>
    </View>
  );
}

function Counts({ report: { figures } }: { readonly report: FullReport }) {
  const counts = {
    Runs: figures.use.runs,
    Allowed: figures.calls.allowed,
    Blocked: figures.calls.blocked,
    "Put to a person": figures.calls.requests,
    Findings: figures.findings.length,
  };
  return (
    <View style={{ flexDirection: "row", gap: 5, marginVertical: 3 }}>
      {Object.entries(counts).map(([name, count]) => (
        <View key={name} style={{ flex: 1, paddingVertical: 5, paddingHorizontal: 7, backgroundColor: COLOURS.sunken }}>
          <Text style={{ fontSize: 13, fontWeight: 700 }}>{formatCount(count)}</Text>
          <Text style={{ fontSize: 7.5, color: COLOURS.muted }}>{name}</Text>
        </View>
      ))}
    </View>
  );
}

function Gaps({ report }: { readonly report: FullReport }) {
  const gaps = listGaps(report);
  const absent = gaps.filter(({ text }) => !text).map(({ name }) => name.toLowerCase());
  return (
    <>
      <Heading>Gaps</Heading>
      {gaps.map(
        ({ name, text }) =>
          text && (
            <Entry key={name} name={name}>
              {text}
            </Entry>
          ),
      )}
      {absent.length > 0 && spanMilliseconds(report.figures.extent.covered) > 0 && (
        <Entry name="Looked for, not found">{listed(absent).replace(/^./, (first) => first.toUpperCase())}.</Entry>
      )}
    </>
  );
}

/** With more to say about integrity and gaps than this, the chart gives way. It is in section 3 as well. */
const ROOM_FOR_TEXT = 1050;

export function FirstPage({ report }: { readonly report: Report }) {
  const { subject, making, words } = report;
  const full = report.figures === null ? undefined : report;
  const hasRoom =
    full &&
    [summariseIntegrity(report), ...listGaps(full)].map(({ text }) => text).join("").length < ROOM_FOR_TEXT &&
    making.faults.length === 0 &&
    !making.comparison;
  return (
    <>
      <Text style={{ fontSize: 9, color: COLOURS.accent, fontWeight: 700 }}>
        Record-keeping evidence for Article 12 of the EU AI Act
        {making.fiction && "  ·  DEMO: EVERYTHING HERE IS FICTION"}
      </Text>
      <Text style={{ fontSize: subject.system.length > 28 ? 12 : 21, fontWeight: 700, marginTop: 3, marginBottom: 6 }}>
        {subject.system}
      </Text>
      <Entry name="Period">
        <Bold>{describePeriod(subject)}</Bold>. All days and times are in {subject.timeZone}.
      </Entry>
      {full && (
        <>
          <Entry name="Intended purpose">{declared(full, "purpose", 170)}</Entry>
          <Entry name="Provider">{declared(full, "provider", 80)}</Entry>
          <Entry name="Deployer">{declared(full, "deployer", 80)}</Entry>
          <Entry name="Declared risk class">{declared(full, "riskClass")}</Entry>
        </>
      )}
      <Entry name="Made">
        {localTime(making.time, subject.timeZone)},{" "}
        {making.comparison
          ? "on schedule"
          : `at the request of ${principalName(words, making.by).replace(/^The /, "the ")}`}
      </Entry>
      <IntegrityBox report={report} />
      <Heading>What happened</Heading>
      <Paragraph>{summariseReport(report)}</Paragraph>
      {full && !isEmpty(full.figures) && <Counts report={full} />}
      {hasRoom && !isEmpty(full.figures) && <VerdictChart report={full} />}
      {making.comparison && (
        <>
          <Heading>Since the last report</Heading>
          <Paragraph>{making.comparison.join(" ")}</Paragraph>
        </>
      )}
      {full && <Gaps report={full} />}
      <View style={{ marginTop: "auto", paddingTop: 8 }}>
        <Paragraph muted>
          This is evidence from a gate that decides an AI agent's tool calls. It is no official form, no legal advice
          and no assessment of conformity. It cannot show an action that went around the gate.{" "}
          {full
            ? "The integrity status is the server's own word: section 6 says how to check it yourself."
            : "Keep the database and the data folder as they are, and run flowledger verify."}
        </Paragraph>
      </View>
    </>
  );
}
