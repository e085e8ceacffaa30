import { z } from "zod";
import { describeMissingContent } from "../../../flow/governance/recovery.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";

const NAME_LENGTH = 100;
const ADDRESS_LENGTH = 254;

/** Kept in the vault alone, where erasure reaches it. */
export type Profile = { readonly name: string; readonly email: string };

/** What stands for the name of someone whose profile the vault does not have. */
export function absentName({ gate: { governance } }: Services, person: string): string {
  return `Name ${describeMissingContent(governance, governance.people.get(person)?.joined.index ?? -1)}`;
}

export function parseEmail(text: string): string {
  const email = text.normalize("NFKC").trim().toLowerCase();
  if (email.length <= ADDRESS_LENGTH && z.regexes.unicodeEmail.test(email) && !/[\p{C}<>,;]/u.test(email)) return email;
  throw new Refusal("invalid", "Give one email address, such as ada@example.com.");
}

export function parseName(text: string): string {
  // Control characters and direction overrides would let one name be displayed as another.
  const name = text
    .normalize("NFC")
    .replace(/\s+/g, " ")
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, "")
    .trim();
  if (/[\p{L}\p{N}]/u.test(name) && name.length <= NAME_LENGTH) return name;
  throw new Refusal("invalid", `Give a name of up to ${NAME_LENGTH} characters.`);
}

/** By person. Absent for those who never joined, and for those whose profile was erased. */
export async function readProfiles({ gate, log }: Services, people: Iterable<string>): Promise<Map<string, Profile>> {
  const joins = [...new Set(people)].flatMap((person) => gate.governance.people.get(person)?.joined ?? []);
  const openings = await log.content(joins.map(({ index, body }) => ({ at: index, commitment: body.profile })));
  return new Map(
    joins.flatMap(({ actor, body }) => {
      const opening = openings.get(body.profile);
      return opening ? [[actor, opening.content as Profile] as const] : [];
    }),
  );
}
