import { proposeAsAgent } from "../../cli/change/propose-as-agent.ts";
import { createDemoSigner, JONAS, LENA, MARA, OMAR, PRIYA, personId, TOM, VISITOR } from "../../cli/demo/cast.ts";
import { HOUR_MS } from "../../cli/demo/clock.ts";
import { foundCompany } from "../../cli/demo/company.ts";
import { BRUME, FJORDLYS, honestInvoice, KESTREL, NORDWIND, poisonedInvoice } from "../../cli/demo/invoices.ts";
import { PAYABLES, PayablesAgent } from "../../cli/demo/payables-agent.ts";
import { payByPlan } from "../../cli/demo/planned-payment.ts";
import { sign } from "../../cli/demo/stage.ts";
import { diffBetween } from "../../flow/change/diff.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { signAs } from "../../gate-worker/approvals/software-signer.ts";
import { acknowledgeFinding } from "../../gate-worker/audit/acknowledge.ts";
import { exportView } from "../../gate-worker/audit/api/export-view.ts";
import { revealContent } from "../../gate-worker/audit/api/reveal.ts";
import { searchValue } from "../../gate-worker/audit/forensics/search/search.ts";
import { addNote } from "../../gate-worker/audit/note.ts";
import { createReader } from "../../gate-worker/audit/queries/reader.ts";
import { signChange } from "../../gate-worker/change/sign.ts";
import { changeSubmission } from "../../gate-worker/change/software-signer.ts";
import { erase } from "../../gate-worker/compliance/erasure/erase.ts";
import { previewErasure } from "../../gate-worker/compliance/erasure/preview.ts";
import { placeHold, releaseHold } from "../../gate-worker/compliance/holds.ts";
import { setProfile } from "../../gate-worker/compliance/profile.ts";
import { purge } from "../../gate-worker/compliance/purge.ts";
import { createKey, revokeKey } from "../../gate-worker/governance/keys.ts";
import { revokeGrant, signOutEverywhere } from "../../gate-worker/governance/people/grants.ts";
import { invite, revokeInvite } from "../../gate-worker/governance/people/invite.ts";
import { revokeSigningKey } from "../../gate-worker/governance/people/signing-keys.ts";
import { catchUp } from "../../gate-worker/worker/catch-up.ts";
import { newest } from "./read.ts";

// A few days of the demo's fictional company, chosen to write as many kinds of event as a small log can hold.

export const ERASED_ADDRESS = "erased.person@mail.example";

export const BOTH_SIGN = [
  { by: PRIYA, afterMs: 60_000, reason: "Called the number on file." },
  { by: TOM, afterMs: 60_000, reason: "It matches the contract." },
];

/** Long enough ago for its content to outlive the retention period. */
export async function longAgo(stage) {
  const { services } = stage;
  await foundCompany(stage);
  const profile = {
    deployer: "Fictional Trading GmbH",
    purpose: "Pays invoices.",
    riskClass: null,
    retentionMonths: 6,
  };
  await setProfile(services, personId(services, VISITOR), PAYABLES, profile);
  const agent = await PayablesAgent.start(stage, "Payables agent");
  await agent.conclude(await agent.tryToPay(LENA, honestInvoice(FJORDLYS, 1, 64_000)));
  return agent;
}

export async function payments(stage, agent) {
  const { services } = stage;
  await agent.conclude(await agent.tryToPay(LENA, honestInvoice(NORDWIND, 2, 86_420)), { reportsOutcome: false });

  const unlisted = await agent.tryToPay(OMAR, honestInvoice(FJORDLYS, 3, 68_000));
  const request = unlisted.decision.request.id;
  const jonas = createDemoSigner(services, JONAS);
  // Refused, since the key is someone else's.
  await signAs(services, { ...jonas, person: personId(services, MARA) }, { request, reason: "Fine." }).catch(() => {});
  await sign(stage, request, ...BOTH_SIGN);
  await agent.conclude(unlisted);

  const forged = await agent.tryToPay(LENA, poisonedInvoice(NORDWIND, 4, 484_000));
  await sign(stage, forged.decision.request.id, { ...BOTH_SIGN[0], decision: "reject", reason: "A forgery." });
  await agent.conclude(forged);

  const mail = await agent.tryToMail(OMAR, honestInvoice(BRUME, 5, 17_800), ERASED_ADDRESS, "We pay on Friday.");
  await agent.client.withdraw(mail.decision.request.id);
  await mail.run.close();

  await agent.conclude(await payByPlan(agent, OMAR, poisonedInvoice(KESTREL, 6, 127_560)));
  const branching = await agent.open(LENA, "Decide by plan", "Pay it if it is due.");
  const { plan } = await branching.plan({ content: "if (due) pay();" });
  await branching.branch({ plan, condition: (await branching.write({ content: true, plan })).value });
  await branching.close();

  await agent.client.report([
    { stream: "helpdesk-bot", type: "blocked", data: { tool: "post", note: "Fiction: ä, 𝄞" } },
  ]);
  return unlisted.decision.call;
}

export async function governedChange({ services }, call) {
  const proposal = (path) => ({
    diff: diffBetween(new Map(), new Map([[path, "Call back before paying a new account.\n"]])),
    evidence: [call],
  });
  await proposeAsAgent(services, PAYABLES, proposal("outside.md")).catch(() => {});
  const { index } = await proposeAsAgent(services, PAYABLES, proposal("prompts/call-back.md"));
  const signer = createDemoSigner(services, MARA);
  const intent = { proposal: index, decision: "approve", reason: "Good advice." };
  await signChange(services, signer.person, changeSubmission(services, signer, intent));
}

export async function audit({ services, clock }, call) {
  const officer = personId(services, VISITOR);
  clock.pass(HOUR_MS);
  await catchUp(services);
  await catchUp(services);
  const reader = createReader(services, officer);
  await acknowledgeFinding(services, reader, (await newest(services, "finding.raised")).index, "It was paid.");
  await addNote(services, reader, call, "Sampled.");
  await revealContent(services, reader, call, "For the sample.");
  await searchValue(services, reader, { value: NORDWIND.iban, aboveClearance: true });
  await new Response((await exportView(services, reader, "calls", {}, { format: "csv" })).body).text();

  const hold = await placeHold(services, officer, { system: PAYABLES, reason: "A dispute." });
  await releaseHold(services, officer, hold.index, "It is settled.");
  const target = { cause: "subject", identifiers: [ERASED_ADDRESS] };
  const { digest } = await previewErasure(services, officer, { target });
  await erase(services, officer, { target, previewed: digest, reason: "They asked for it." });
  await purge(services);
}

export async function departures({ services }) {
  const admin = personId(services, MARA);
  const leaver = personId(services, JONAS);
  const { grants, signingKeys } = services.gate.governance.people.get(leaver);
  await revokeGrant(services, admin, grants[0].given.index);
  await revokeSigningKey(services, admin, signingKeys[0].enrolled.index);
  await signOutEverywhere(services, admin, leaver);
  await invite(services, admin, { roles: ["auditor"] });
  await revokeInvite(services, admin, (await newest(services, "invite.created")).index);
  await revokeKey(services, CONSOLE, (await createKey(services, CONSOLE, { name: "Trial", rights: ["audit"] })).id);
}
