import { Text, View } from "@react-pdf/renderer";
import { Fragment } from "react";
import { type FullReport, REPORT_PATHS } from "../report.ts";
import { eventDictionary, STREAM_MEANINGS } from "../text/event-dictionary.ts";
import { Bold, COLOURS, Entry, Heading, Paragraph, Title } from "./parts.tsx";

export function CheckingPage({ report: { log, making } }: { readonly report: FullReport }) {
  return (
    <>
      <Title>6. How to check this report</Title>
      <Paragraph>
        This document came in a zip with the events themselves, which are what an authority may ask for under Article
        21(2). The Act does not ask that tampering with a log can be detected. That is our own addition, so that the
        records can be believed.
      </Paragraph>
      <Entry name="In a browser">
        Open {REPORT_PATHS.verifier} and drop the zip on it. It needs no network. A checker that comes with the evidence
        is only as honest as its sender, so where it matters, use a copy of your own.
      </Entry>
      <Entry name="With the command">flowledger verify REPORT.zip --fingerprint FINGERPRINTS</Entry>
      <Entry name="What that proves">
        No file was changed, added or removed. The events are the log's, and none of the period is missing. Each
        signature holds, and each verdict comes out the same. Each figure in {REPORT_PATHS.json} and in the tables is
        counted again.
      </Entry>
      <Entry name="What it does not">
        Names, reasons and the profile's texts are not in the events, and are the server's word. This document is signed
        with the rest, but not compared with the figures: if they differ, {REPORT_PATHS.json} counts. Without the
        fingerprints of the log's key and of an anchor, which you get from their owners and never with this zip, the
        check shows only that the zip agrees with itself.
      </Entry>
      <Entry name="The rest of the log">
        The zip proves nothing about the stored events that it does not enclose. Page one says when the server last
        checked those. A log.checked event records each full check, and the damage that any check finds.
      </Entry>
      <Entry name="In the ledger">
        The zip's SHA-256 is recorded in a report.made event, which follows the enclosed events.
      </Entry>
      <Entry name="Log">{log}</Entry>
      <Entry name="Made with">{making.software}</Entry>
      <Heading>Words</Heading>
      <Entry name="Gate">Decides by rule, before each call of a tool, whether this data may reach that tool.</Entry>
      <Entry name="Run">One conversation or task of the system, for one person.</Entry>
      <Entry name="Label">
        How far data is trusted (untrusted, endorsed, trusted) and how secret it is (public, internal, confidential,
        secret).
      </Entry>
      <Entry name="Declassification">A recorded exception that raises trust or lowers secrecy, for one use.</Entry>
      <Entry name="Principal">A person, an agent's key, or the console: whoever holds the host.</Entry>
      <Entry name="Anchor">A statement by another party that the log had certain contents at a certain time.</Entry>
      <Entry name="Commitment">
        A salted hash that stands in an event for content. The content is kept apart, encrypted, and can be erased.
      </Entry>
    </>
  );
}

export function Annex() {
  const streams = Object.keys(STREAM_MEANINGS) as (keyof typeof STREAM_MEANINGS)[];
  return (
    <>
      <Title>Annex. The events of the log</Title>
      <Paragraph>
        For Article 13(3)(f), on how a deployer collects, stores and reads the logs. The gate writes each event as it
        happens, to a log that only grows. In the zip, each line under events/ is one event, as JSON: its number
        (index), the server's time in UTC, its stream, its place there (seq), the hash of the stream's previous event
        (prev), who caused it (actor), its type and its body. This list is generated from the schemas that events are
        checked against. The ledger cannot show that it has reached the instructions for use.
      </Paragraph>
      {streams.map((stream) => (
        <Fragment key={stream}>
          <Heading>{STREAM_MEANINGS[stream]}</Heading>
          {eventDictionary(stream).map(({ type, meaning, fields }) => (
            <View
              key={type}
              wrap={false}
              style={{ flexDirection: "row", paddingVertical: 3, borderTop: `0.5pt solid ${COLOURS.line}` }}
            >
              <Text style={{ width: 108, fontSize: 8 }}>
                <Bold>{type}</Bold>
              </Text>
              <View style={{ flex: 1 }}>
                <Text style={{ fontSize: 8, marginBottom: 1.5 }}>{meaning}</Text>
                <Text style={{ fontSize: 7, lineHeight: 1.3, color: COLOURS.muted }}>
                  {fields.map((field) => (field.meaning ? `${field.name} (${field.meaning})` : field.name)).join(", ")}
                </Text>
              </View>
            </View>
          ))}
        </Fragment>
      ))}
    </>
  );
}
