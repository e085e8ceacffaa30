import { PROFILE_TEXTS, type ProfileText, RISK_CLASSES, type RiskClass } from "../../flow/events/compliance.ts";
import type { Event } from "../../flow/events/event.ts";
import { complianceView } from "../../flow/governance/compliance.ts";
import { Refusal } from "../../flow/refusal.ts";
import type { Services } from "../core/index.ts";

export const LONGEST_PROFILE_TEXT = 1000;

export type ProfileTexts = Partial<Record<ProfileText, string>>;

export interface SystemProfile extends ProfileTexts {
  readonly riskClass: RiskClass | null;
  readonly retentionMonths: number | null;
}

export function parseRiskClass(text: string): RiskClass | null {
  const riskClass = RISK_CLASSES.find((name) => name === text);
  if (text !== "" && !riskClass) throw new Refusal("invalid", `A risk class is one of ${RISK_CLASSES.join(", ")}.`);
  return riskClass ?? null;
}

export function parseMonths(text: string): number | null {
  const [, months] = /^(\d{1,6})(?: ?months?)?$/i.exec(text.trim()) ?? [];
  if (months !== undefined) return Number(months);
  if (text.trim() === "") return null;
  throw new Refusal("invalid", "Give the retention period as a whole number of calendar months, such as 6 or 60.");
}

/** Replaces the whole profile. */
export function setProfile({ gate }: Services, actor: string, system: string, profile: SystemProfile) {
  const stated = PROFILE_TEXTS.filter((name) => profile[name]?.trim());
  const texts = Object.fromEntries(stated.map((name) => [name, profile[name]?.trim() ?? ""]));
  const { riskClass, retentionMonths } = profile;
  return gate.record((recorder) => {
    const long = stated.find((name) => (texts[name]?.length ?? 0) > LONGEST_PROFILE_TEXT);
    if (long) throw new Refusal("invalid", `The ${long} is longer than ${LONGEST_PROFILE_TEXT} characters.`);
    const body = { system, riskClass, retentionMonths, stated, texts: recorder.commit(texts) };
    return recorder.append("profile.set", actor, body);
  });
}

/** The profile in force, without its texts if those were erased. */
export async function readProfile(
  { gate, log }: Services,
  system: string,
): Promise<{ set: Event<"profile.set"> | undefined; profile: SystemProfile }> {
  const set = complianceView(gate.governance).profiles.get(system);
  if (!set) return { set, profile: { riskClass: null, retentionMonths: null } };
  const { riskClass, retentionMonths, texts } = set.body;
  const opening = (await log.content([{ at: set.index, commitment: texts }])).get(texts);
  return { set, profile: { ...(opening?.content as ProfileTexts | undefined), riskClass, retentionMonths } };
}
