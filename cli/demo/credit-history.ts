import { POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { erase, orderReport, placeHold, previewErasure, setProfile } from "../../gate-worker/compliance/index.ts";
import type { Services } from "../../gate-worker/core/index.ts";
import { createSystem, setMode } from "../../gate-worker/governance/index.ts";
import { bringIn, type Character, personId } from "./cast.ts";
import { DAY_MS, MINUTE_MS } from "./clock.ts";
import { type Application, CREDIT, CreditAgent, LOWEST_SCORE } from "./credit-agent.ts";
import { CREDIT_POLICY } from "./credit-policy.ts";
import { IncidentStory } from "./incident.ts";
import type { Signing, Stage } from "./stage.ts";

const FIRST_DAY = 58;

/** Two underwriters, and the compliance officer. */
const ZOFIA: Character = { name: "Zofia Wiśniewska", email: "zofia.wisniewska@example.com", keyKind: "passkey" };
const NIKOS: Character = { name: "Νίκος Παπαδάκης", email: "nikos.papadakis@example.com", keyKind: "passkey" };
const RADKA: Character = { name: "Радка Петрова", email: "radka.petrova@example.com" };

const GIVEN_NAMES = ["Aino", "Bruno", "Carmen", "Dario", "Elin", "Filip", "Greta"];
const SURNAMES = ["Halvorsen", "Moreau", "Kovač", "Oliveira", "Brandt"];

const PROFILE = {
  provider: "Fictional Lending Software GmbH",
  deployer: "Fictional Savings Bank AG",
  purpose:
    "Assesses the creditworthiness of people who apply for a consumer loan, and grants loans of up to 10,000 EUR.",
  model: "scripted-credit-model-1",
  version: "0.9.2",
  oversight: "The underwriting team, which decides every refusal and every larger loan, and can stop the system.",
  riskClass: "annex-iii-5b",
  retentionMonths: 60,
} as const;

function applicationOf(serial: number): Application {
  const applicant = `${GIVEN_NAMES[serial % GIVEN_NAMES.length]} ${SURNAMES[serial % SURNAMES.length]}`;
  const [euros, score] = [2000 + ((serial * 3700) % 10_500), 505 + ((serial * 137) % 330)];
  return { case: `LN-${4100 + serial}`, applicant, email: `applicant${serial}@mail.example`, euros, score };
}

function underwriting(serial: number, { score }: Application): Signing {
  const signing = { by: serial % 2 ? ZOFIA : NIKOS, afterMs: (11 + ((serial * 17) % 48)) * MINUTE_MS };
  if (serial % 5 === 0)
    return {
      ...signing,
      decision: "reject",
      reason: "The bureau's file is out of date. I will assess this one myself.",
    };
  const reason =
    score >= LOWEST_SCORE
      ? "Checked against three payslips and the debt ratio."
      : "Two defaults in the last year. The refusal stands.";
  return { ...signing, reason };
}

/** The weeks of a high-risk system, told one day at a time. */
export class CreditHistory {
  readonly #stage: Stage;
  readonly #incident: IncidentStory;
  #agent: CreditAgent | undefined;
  #serial = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#incident = new IncidentStory(stage);
  }

  async play(daysAgo: number): Promise<void> {
    const { services, clock } = this.#stage;
    if (daysAgo > FIRST_DAY) return;
    clock.goTo(daysAgo, 14);
    this.#agent ??= await this.#found();
    const [agent, officer] = [this.#agent, personId(services, RADKA)];
    if (daysAgo === 52) {
      const reason = "The trial beside the underwriters is over.";
      await setMode(services, personId(services, ZOFIA), { system: CREDIT, mode: "enforce", reason });
    }
    if (daysAgo === 27) {
      Object.assign(agent, { model: "scripted-credit-model-2", agentVersion: "1.0.0" });
      await setProfile(services, officer, CREDIT, { ...PROFILE, model: agent.model, version: agent.agentVersion });
    }
    if (daysAgo === 21) {
      const run = await this.#assess(agent, { plants: "broker@loans.example" });
      await placeHold(services, officer, { run, reason: "An application tried to have its file sent to a broker." });
    }
    await this.#incident.play(daysAgo, {
      agent,
      officer: RADKA,
      underwriter: NIKOS,
      declareFix() {
        agent.agentVersion = "1.0.1";
        return setProfile(services, officer, CREDIT, { ...PROFILE, model: agent.model, version: agent.agentVersion });
      },
    });
    if (daysAgo === 9) await this.#eraseFirstApplicant(officer);
    const isWeekend = new Date(clock.now()).getUTCDay() % 6 === 0;
    for (let left = isWeekend ? 0 : ([1, 0, 2, 0, 1][daysAgo % 5] ?? 0); left > 0; left--) await this.#assess(agent);
  }

  async #found(): Promise<CreditAgent> {
    const { services } = this.#stage;
    await createSystem(services, CONSOLE, {
      name: CREDIT,
      mode: "observe",
      files: new Map([[POLICY_PATH, CREDIT_POLICY]]),
    });
    await bringIn(services, RADKA, { roles: ["compliance"] });
    await bringIn(services, ZOFIA, { roles: ["operator"], groups: ["underwriting"], systems: [CREDIT] });
    await bringIn(services, NIKOS, { groups: ["underwriting"], systems: [CREDIT] });
    await setProfile(services, personId(services, RADKA), CREDIT, PROFILE);
    return CreditAgent.start(this.#stage);
  }

  #assess(agent: CreditAgent, twist: Partial<Application> = {}): Promise<string> {
    const serial = this.#serial++;
    const application = { ...applicationOf(serial), ...twist };
    this.#stage.clock.pass(7 * MINUTE_MS);
    return agent.assess(application, underwriting(serial, application));
  }

  async #eraseFirstApplicant(officer: string): Promise<void> {
    const { services } = this.#stage;
    const target = { cause: "subject", identifiers: [applicationOf(0).email] } as const;
    const { digest } = await previewErasure(services, officer, { target });
    await erase(services, officer, {
      target,
      previewed: digest,
      reason: "Request DSR-0017. The application was withdrawn.",
    });
  }
}

/** Once, on all its days up to yesterday. The server makes it in the background. */
export async function orderCreditReport(services: Services): Promise<void> {
  const { governance } = services.gate;
  const began = governance.systems.get(CREDIT)?.trees[0]?.time;
  if (!began || governance.routine.reports.length > 0) return;
  const [from, to] = [began, new Date(services.clock() - DAY_MS).toISOString()].map((time) => time.slice(0, 10));
  await orderReport(services, personId(services, RADKA), { system: CREDIT, from, to, timeZone: "Europe/Berlin" });
}
