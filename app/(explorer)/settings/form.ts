import { z } from "zod";
import { ROLES } from "../../../flow/events/people.ts";
import { CONFIDENTIALITIES } from "../../../flow/label.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Offer } from "../../../gate-worker/governance/index.ts";
import { readField } from "../../attempt.ts";

const DAY_MS = 86_400_000;

export function requireIndexField(data: FormData, name: string): number {
  const text = readField(data, name);
  if (!/^\d{1,15}$/.test(text)) throw new Refusal("invalid", `The form names no ${name}.`);
  return Number(text);
}

export function requireChoice<Choice extends string>(data: FormData, name: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((one) => one === readField(data, name));
  if (!choice) throw new Refusal("invalid", `The ${name} must be one of ${choices.join(", ")}.`);
  return choice;
}

/** From ticked boxes, and from a field in which several are typed. */
export function readNameList(data: FormData, name: string): string[] {
  return data.getAll(name).flatMap((value) => String(value).match(/[^\s,;]+/g) ?? []);
}

function endOfDay(date: string): string | undefined {
  if (date === "") return undefined;
  if (!z.iso.date().safeParse(date).success) throw new Refusal("invalid", "Give the last day as YYYY-MM-DD.");
  return new Date(Date.parse(date) + DAY_MS - 1).toISOString();
}

/** Reads what `OfferFields` draws. */
export function parseOffer(data: FormData): Offer {
  const systems = requireChoice(data, "reach", ["all", "some"]) === "all" ? undefined : readNameList(data, "system");
  if (systems?.length === 0) throw new Refusal("invalid", "Choose at least one system.");
  return {
    roles: ROLES.filter((role) => data.getAll("role").includes(role)),
    groups: readNameList(data, "group"),
    systems,
    clearance: requireChoice(data, "clearance", CONFIDENTIALITIES),
    expires: endOfDay(readField(data, "until")),
  };
}
