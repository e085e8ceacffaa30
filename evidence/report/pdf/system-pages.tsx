import { Text, View } from "@react-pdf/renderer";
import { PROFILE_TEXTS, type RiskClass } from "../../../flow/events/compliance.ts";
import { localTime } from "../figures/calendar.ts";
import type { Change } from "../figures/changes.ts";
import { principalName, quotedReason, versionName } from "../names.ts";
import type { FullReport } from "../report.ts";
import { assessClauses, type Clause, describeApplicability } from "../text/clauses.ts";
import { declared, findRiskClass } from "../text/profile.ts";
import { PROFILE_FIELD_NAMES, RISK_CLASS_NAMES } from "../text/wording.ts";
import { COLOURS, Entry, Paragraph, Title } from "./parts.tsx";
import { Table } from "./table.tsx";

export const shortDigest = (digest: string | null): string => digest?.slice(0, 12) ?? "none";

function describeChange({ what, from, to }: Change): string {
  if (what === "files") return "New lists, prompts or skills";
  if (what === "feed") return to ? `Unsigned feed of ${to}` : "A feed's load of a list, signed";
  if (what === "budget") return `Bit budgets raised to ${to}`;
  if (what === "policy") return `Policy ${shortDigest(to)}${from ? `, in place of ${shortDigest(from)}` : ""}`;
  if (what === "mode") return from ? `Mode from ${from} to ${to}` : `Registered in ${to} mode`;
  if (what === "rules") return `Flowledger upgraded: version ${to} of the gate's rules, in place of ${from}`;
  if (what === "retention")
    return `Retention ${to ? `of ${to} months` : "unset"}${from ? `, in place of ${from}` : ""}`;
  return from === to ? "Profile saved" : `Profile saved. ${RISK_CLASS_NAMES[to as RiskClass] ?? "No risk class"}`;
}

export function SystemPages({ report }: { readonly report: FullReport }) {
  const { figures, words, subject } = report;
  const { profile, changes, versions } = figures.governance;
  const local = (time: string) => localTime(time, subject.timeZone);
  return (
    <>
      <Title>1. The system and its changes</Title>
      <Paragraph muted>
        {profile.event === null
          ? "No profile was in force at the period's end."
          : `As declared in event ${profile.event}, the profile in force at the period's end. Nobody has checked it.`}
        {words.laterProfile && ` A later one was saved in event ${words.laterProfile.event}.`}
      </Paragraph>
      {([...PROFILE_TEXTS, "riskClass", "retentionMonths"] as const).map((name) => (
        <Entry key={name} name={PROFILE_FIELD_NAMES[name]}>
          {declared(report, name)}
        </Entry>
      ))}
      <Table
        title="Changes of policy, rules, mode and profile"
        file="changes"
        rows={changes}
        columns={[
          ["Event", 4, (row) => `${row.event}`],
          ["Time", 8, (row) => local(row.time)],
          ["Change", 15, describeChange],
          ["By", 9, (row) => row.by.map((principal) => principalName(words, principal)).join(", ")],
          ["Reason", 16, (row) => quotedReason(words, row.event)],
        ]}
      />
      <Table
        title="Models and agent versions"
        note="As each run declared them when it opened, with the child runs that name a model. A new row is a change of model or version."
        file="models"
        rows={versions}
        columns={[
          ["Model", 14, (row) => versionName(words, row.model)],
          ["Agent version", 12, (row) => versionName(words, row.agent)],
          ["First run (event)", 11, (row) => `${local(row.began)} (${row.first})`],
          ["Last run (event)", 11, (row) => `${local(row.ended)} (${row.last})`],
          ["Runs", 4, (row) => row.runs],
        ]}
      />
    </>
  );
}

function ClauseBlock({ clause, title, asks, evidence, cannotShow }: Clause) {
  return (
    <View wrap={false} style={{ marginTop: 9, paddingTop: 6, borderTop: `0.5pt solid ${COLOURS.line}` }}>
      <Text style={{ fontSize: 10.5, fontWeight: 700, marginBottom: 3 }}>
        <Text style={{ color: COLOURS.accent }}>
          {clause.includes(",") ? "Articles" : "Article"} {clause}
        </Text>
        {`   ${title}`}
      </Text>
      <Entry name="It asks" width={72}>
        {asks}
      </Entry>
      {evidence.map((line, at) => (
        <Entry key={line} name={at === 0 ? "Evidence" : ""} width={72}>
          {line}
        </Entry>
      ))}
      <Entry name="The ledger cannot show" width={72}>
        {cannotShow}
      </Entry>
    </View>
  );
}

export function ClausePages({ report }: { readonly report: FullReport }) {
  return (
    <>
      <Title>2. Clause by clause</Title>
      <Paragraph>
        The articles are those of Regulation (EU) 2024/1689, in our own words.{" "}
        {describeApplicability(findRiskClass(report))} No harmonised standard is claimed.
      </Paragraph>
      {assessClauses(report.figures, findRiskClass(report)).map((clause) => (
        <ClauseBlock key={clause.clause} {...clause} />
      ))}
    </>
  );
}
