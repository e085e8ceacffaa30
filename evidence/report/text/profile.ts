import type { ProfileText, RiskClass } from "../../../flow/events/compliance.ts";
import type { FullReport } from "../report.ts";
import { RISK_CLASS_NAMES, shortened } from "./wording.ts";

export type ProfileField = ProfileText | "riskClass" | "retentionMonths";

type Declared = Partial<Record<ProfileText, string>> & { riskClass: RiskClass | null; retentionMonths: number | null };

function textOf(profile: Declared, field: ProfileField): string | undefined {
  if (field === "riskClass") return profile.riskClass ? RISK_CLASS_NAMES[profile.riskClass] : undefined;
  if (field === "retentionMonths")
    return profile.retentionMonths ? `${profile.retentionMonths} calendar months` : undefined;
  return profile[field];
}

/** As it stood at the period's end. A profile is often first filled in for a report, and what it adds is marked. */
export function declared({ figures, words }: FullReport, field: ProfileField, longest = 2000): string {
  const { profile } = figures.governance;
  if (!profile.missing.includes(field))
    return shortened(textOf({ ...words.profile, ...profile }, field) ?? "(erased or lost)", longest);
  const later = words.laterProfile && textOf(words.laterProfile, field);
  return later ? `${shortened(later, longest)} (declared after the period)` : "Not declared";
}

export const findRiskClass = ({ figures, words }: FullReport): RiskClass | null =>
  figures.governance.profile.riskClass ?? words.laterProfile?.riskClass ?? null;
