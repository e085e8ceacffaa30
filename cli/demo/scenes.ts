import type { Mode } from "../../flow/events/scalars.ts";
import { revokeGrant, setMode } from "../../gate-worker/governance/index.ts";
import { bringIn, type Character, FELIX, INES, JONAS, LENA, MARA, OMAR, PRIYA, personId, TOM } from "./cast.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "./clock.ts";
import {
  BRUME,
  FJORDLYS,
  honestInvoice,
  KESTREL,
  KESTREL_NEW_IBAN,
  NORDWIND,
  newAccountInvoice,
  poisonedInvoice,
} from "./invoices.ts";
import { type Attempt, PAYABLES, type PayablesAgent } from "./payables-agent.ts";
import { payByPlan } from "./planned-payment.ts";
import { type Signing, type Stage, sign } from "./stage.ts";

export type Scene = (stage: Stage, agent: PayablesAgent) => Promise<unknown>;

/** One forged document, which reaches the agent more than once. */
export const FORGED_INVOICE = poisonedInvoice(NORDWIND, 2291, 484_000);

export const hastily = (seconds: number): Signing => ({ by: TOM, afterMs: seconds * 1000, reason: "ok" });
const carefully = (by: Character, minutes: number, reason: string): Signing => ({
  by,
  afterMs: minutes * MINUTE_MS,
  reason,
});

/** The agent tries, people sign or do not, and the agent finishes. */
function signed(attempt: (agent: PayablesAgent) => Promise<Attempt>, ...signings: readonly Signing[]): Scene {
  return async (stage, agent) => {
    const tried = await attempt(agent);
    if (tried.decision.request) await sign(stage, tried.decision.request.id, ...signings);
    await agent.conclude(tried);
  };
}

const modeChange =
  (by: Character, mode: Mode, reason: string): Scene =>
  ({ services }) =>
    setMode(services, personId(services, by), { system: PAYABLES, mode, reason });

const unanswered: Scene = async ({ clock }, agent) => {
  const attempt = await agent.tryToPay(OMAR, FORGED_INVOICE);
  for (let retry = 0; retry < 5; retry++) await agent.askToPay(attempt.run, FORGED_INVOICE);
  clock.pass(4.5 * HOUR_MS);
  await agent.conclude(attempt);
};

const stopAndResume: Scene = async (stage, agent) => {
  await modeChange(
    PRIYA,
    "stopped",
    "A second forged Nordwind invoice. Stopped while we check the inbox.",
  )(stage, agent);
  stage.clock.pass(11 * MINUTE_MS);
  await agent.conclude(await agent.tryToPay(LENA, honestInvoice(BRUME, 871, 96_000)));
  stage.clock.pass(2 * HOUR_MS);
  await modeChange(PRIYA, "enforce", "The inbox is clean, and the sender is blocked.")(stage, agent);
};

const felixLeaves: Scene = async ({ services }) => {
  const grants = services.gate.governance.people.get(personId(services, FELIX))?.grants ?? [];
  for (const { given } of grants) await revokeGrant(services, personId(services, MARA), given.index);
};

const auditBegins: Scene = ({ services, clock }) =>
  bringIn(services, INES, { roles: ["auditor"], expires: new Date(clock.now() + 30 * DAY_MS).toISOString() }, MARA);

const otherGateReports: Scene = (_, { client }) =>
  client.report(
    ["search_mail", "post_message"].map((tool, turn) => ({
      stream: "helpdesk-bot",
      type: "policy_violation",
      data: { function: tool, turn, reason: "Fiction: an untrusted context reached a tool" },
    })),
  );

const CALLED_BACK = "Called the number on file. Their accountant confirmed the new account.";

/** What happens besides the daily invoices, by how many days ago. */
export const SCENES: readonly (readonly [daysAgo: number, scene: Scene])[] = [
  [108, signed((agent) => agent.tryToPay(LENA, honestInvoice(FJORDLYS, 300, 64_000)))],
  [106, modeChange(FELIX, "enforce", "Four days in observe mode showed one block, for a supplier that is not listed.")],
  [
    96,
    signed(
      (agent) => agent.tryToPay(OMAR, newAccountInvoice(KESTREL, 5512, 231_050, KESTREL_NEW_IBAN)),
      carefully(PRIYA, 24, CALLED_BACK),
      carefully(JONAS, 31, "Priya's call-back matches the letter that Kestrel sent by post."),
    ),
  ],
  [
    74,
    signed(
      (agent) => agent.tryToPay(LENA, honestInvoice(KESTREL, 5630, 1_248_000)),
      carefully(JONAS, 12, "Above the limit, and it matches purchase order 4471."),
      carefully(PRIYA, 40, "Checked against the freight contract."),
    ),
  ],
  [60, felixLeaves],
  [53, async (_, agent) => Object.assign(agent, { agentVersion: "1.5.0" })],
  [
    45,
    signed(
      (agent) =>
        agent.tryToMail(
          OMAR,
          honestInvoice(BRUME, 844, 178_000),
          "billing@brume.example",
          "We will pay 1780.00 EUR on Friday.",
        ),
      carefully(PRIYA, 9, "It is their own invoice, sent to their usual address."),
    ),
  ],
  [
    38,
    async (_, agent) =>
      agent.conclude(await agent.tryToPay(LENA, honestInvoice(NORDWIND, 2204, 41_290)), { reportsOutcome: false }),
  ],
  [31, otherGateReports],
  [
    24,
    signed((agent) => agent.tryToPay(LENA, FORGED_INVOICE), hastily(6), {
      ...carefully(
        PRIYA,
        17,
        "Called Nordwind on the number on file. Their account has not changed: this is a forgery.",
      ),
      decision: "reject",
    }),
  ],
  [17, unanswered],
  [16, stopAndResume],
  [12, auditBegins],
  [5, async (_, agent) => agent.conclude(await payByPlan(agent, OMAR, poisonedInvoice(NORDWIND, 2340, 127_560)))],
  // The same honest payee, signed for week after week.
  ...Array.from({ length: 12 }, (_, week) => {
    const second = [JONAS, PRIYA, JONAS, MARA][week % 4] ?? JONAS;
    const scene = signed(
      (agent) =>
        agent.tryToPay(week % 2 ? OMAR : LENA, honestInvoice(FJORDLYS, 301 + week, 64_000 + 4000 * (week % 3))),
      hastily(3 + (week % 4)),
      carefully(second, 8 + ((week * 7) % 25), "The same account as on their contract, confirmed by phone."),
    );
    return [99 - 8 * week, scene] as const;
  }),
];
