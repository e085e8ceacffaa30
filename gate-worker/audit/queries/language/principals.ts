import { z } from "zod";
import { principal, principalKind } from "../../../../flow/events/scalars.ts";
import { Refusal } from "../../../../flow/refusal.ts";
import type { Inquiry } from "../inquiry.ts";
import { loadNamer, registeredNames } from "../names.ts";
import { unknown } from "./unknown.ts";

const MOST_LISTED = 5;

/** Nobody should have to type an accent or a capital to find a colleague. */
const folded = (name: string) => name.normalize("NFKD").replaceAll(/\p{M}/gu, "").trim().toLowerCase();

/** The principals that the reader may know of: all who are registered or, for a reader of some systems, seen there. */
export function isKnownTo({ services, reader, history }: Inquiry, id: string): boolean {
  const { people, keys } = services.gate.governance;
  if (id === reader.id || principalKind(id) === "console") return true;
  return (reader.systems === "all" && (people.has(id) || keys.has(id))) || history.hasAppeared(id, reader.systems);
}

/** By id, by email address, by whole name, or by the start of a word of a name. Keys that share a name all match. */
export async function principalsNamed(
  inquiry: Inquiry,
  text: string,
  refuse = (names: string[]) => unknown("person or key named", text, names),
): Promise<string[]> {
  const { services } = inquiry;
  const isId = z.validate(principal, text);
  const direct = isId ? text : services.pseudonyms.person(text);
  const isDirect = isKnownTo(inquiry, direct);
  if (isDirect && isId) return [direct];

  const wanted = folded(text);
  const registered = [...(await registeredNames(services))];
  const matching = (test: (name: string) => boolean) =>
    registered.filter(([id, name]) => test(folded(name)) && isKnownTo(inquiry, id));
  const whole = matching((name) => name === wanted);
  // An agent can say that a run is for anyone, which must not take over the name of someone who has joined.
  if (isDirect && !whole.some(([id]) => id === direct)) whole.push([direct, text]);
  const found = whole.length > 0 || wanted === "" ? whole : matching((name) => ` ${name}`.includes(` ${wanted}`));
  if (found.length === 0) throw refuse(matching(() => true).map(([, name]) => name));
  if (found.length === 1 || (found === whole && found.every(([id]) => principalKind(id) === "key")))
    return found.map(([id]) => id);
  const listed = found.slice(0, MOST_LISTED).map(([id, name]) => (found === whole ? `${name} (${id})` : name));
  throw new Refusal(
    "invalid",
    `"${text}" fits ${found.length} principals: ${listed.join(", ")}. Use a whole name, an email address or an id.`,
  );
}

/** How to write each of these principals in a query: by name where that finds them alone, or else by id. */
export async function readSpellings({ services, history }: Inquiry, ids: readonly string[]) {
  const [name, registered] = [await loadNamer(services, ids), await registeredNames(services)];
  const bearers = new Map<string, number>();
  for (const text of registered.values()) bearers.set(folded(text), (bearers.get(folded(text)) ?? 0) + 1);
  return (id: string): { value: string; label: string } => {
    const label = name(id).name;
    const namesakes = (bearers.get(folded(label)) ?? 0) - Number(registered.has(id));
    const asAddress = services.pseudonyms.person(label);
    const findsIt = asAddress === id || (registered.has(id) && !history.hasAppeared(asAddress));
    const isUnique = findsIt && namesakes === 0 && !z.validate(principal, label);
    return { value: isUnique ? label : id, label };
  };
}
