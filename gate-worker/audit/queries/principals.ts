import { CONSOLE, principal } from "../../../flow/events/scalars.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { INJECTION_KINDS, type InjectionKind } from "../../../flow/trust-injections.ts";
import type { Services } from "../../core/index.ts";
import { Bitmap, type Terms } from "../../worker/index.ts";
import type { Deciding, PrincipalRow } from "./figures.ts";
import { type Inquiry, inquire } from "./inquiry.ts";
import { isKnownTo } from "./language/principals.ts";
import { loadNamer } from "./names.ts";
import type { Reader } from "./reader.ts";
import { findWithinReach, type Scope, scopeDuring } from "./scope.ts";
import { type Selection, select } from "./selection.ts";
import type { Coverage, Question } from "./view.ts";

function median(numbers: readonly number[]): number | null {
  const sorted = Float64Array.from(numbers).sort();
  const [lower, upper] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return lower === undefined || upper === undefined ? null : (lower + upper) / 2;
}

/** By signer, the approvals and rejections in the selection's period, systems and tools. */
function decisionsIn({ index, visible }: Scope, { period, conditions }: Selection): (signer: string) => Deciding {
  const approvals = index.term("decision", "approve");
  let decisions = visible.and(Bitmap.union([approvals, index.term("decision", "reject")]));
  for (const field of ["system", "tool"] as const) {
    const { included, excluded } = conditions.get(field) ?? {};
    const having = (values?: ReadonlyMap<string, string>) =>
      Bitmap.union([...(values?.keys() ?? [])].map((value) => index.term(field, value)));
    decisions = (included?.size ? decisions.and(having(included)) : decisions).without(having(excluded));
  }
  const signed = decisions.and(Bitmap.range(index.indexAt(period.from), index.indexAt(period.until)));
  return (signer) => {
    const own = signed.and(index.term("signer", signer)).ascending();
    const approved = own.filter((event) => approvals.has(event)).length;
    return {
      approved,
      rejected: own.length - approved,
      approvalRate: own.length > 0 ? approved / own.length : null,
      medianSeconds: median(own.map((event) => (index.measure("waited", event) ?? 0) / 1000)),
    };
  };
}

/** Their own last event, or else the last in a run for them. */
async function findLastActive({ history, reader }: Inquiry, id: string): Promise<PrincipalRow["lastActive"]> {
  const among = (index: Terms) => (reader.systems === "all" ? [] : [findWithinReach(reader, index)]);
  const last =
    (await history.findNewest("actor", id, { among }))[0] ?? (await history.findNewest("person", id, { among }))[0];
  return last ? { index: last.index, time: new Date(last.time).toISOString() } : null;
}

/** `selection` is of the trust view. */
export async function principalRows(selection: Selection, ids: readonly string[]): Promise<PrincipalRow[]> {
  const { scope, rows } = selection;
  const { services, index } = scope;
  const ofKinds = INJECTION_KINDS.map((kind) => ({ kind, ofKind: rows.and(index.term("kind", kind)) }));
  const ofBits = [...index.values("bits")]
    .filter(([bits]) => bits !== "0")
    .map(([bits, set]) => ({ bits: Number(bits), ofSize: rows.and(set) }));
  const decisionsOf = decisionsIn(await scopeDuring(scope, selection.period), selection);
  const name = await loadNamer(services, ids);
  const lastActive = await Promise.all(ids.map((id) => findLastActive(scope, id)));
  return ids.map((id, place) => {
    const answersFor = index.term("answerable", id);
    const counts = ofKinds.map(({ kind, ofKind }) => [kind, ofKind.countIn(answersFor)] as const);
    const byKind = Object.fromEntries(counts) as Record<InjectionKind, number>;
    return Object.assign({}, name(id), {
      injections: counts.reduce((sum, [, count]) => sum + count, 0),
      byKind,
      ...decisionsOf(id),
      bits: byKind.typed > 0 ? ofBits.reduce((sum, { bits, ofSize }) => sum + bits * ofSize.countIn(answersFor), 0) : 0,
      lastActive: lastActive[place] ?? null,
    });
  });
}

/** Every principal, with their share of the trust injections that a query selects. Most injections first. */
export async function listPrincipals(
  services: Services,
  reader: Reader,
  question: Question,
): Promise<{ rows: PrincipalRow[]; coverage: Coverage }> {
  const inquiry = await inquire(services, reader, question.at);
  const selection = await select(inquiry, "trust", question);
  const { people, keys } = services.gate.governance;
  const { included, excluded } = selection.conditions.get("principal") ?? {};
  const all = included?.size
    ? included.keys()
    : [CONSOLE, ...people.keys(), ...keys.keys(), ...inquiry.history.listValues("principal")];
  const ids = [...new Set(all)].filter((id) => !excluded?.has(id) && isKnownTo(inquiry, id));
  const rows = await principalRows(selection, ids);
  return {
    rows: rows.sort((a, b) => b.injections - a.injections || a.name.localeCompare(b.name)),
    coverage: inquiry.coverage,
  };
}

export function requirePrincipal(inquiry: Inquiry, id: string): void {
  if (!principal.safeParse(id).success)
    throw new Refusal(
      "invalid",
      `"${id.slice(0, 60)}" is not a principal's id, which is console, or p_ or k_ and 22 characters.`,
    );
  if (!isKnownTo(inquiry, id)) throw new Refusal("not-found", `There is no principal ${id}.`);
}

export async function readPrincipal(
  services: Services,
  reader: Reader,
  id: string,
  question: Question = {},
): Promise<PrincipalRow> {
  const inquiry = await inquire(services, reader, question.at);
  requirePrincipal(inquiry, id);
  const [row] = (await principalRows(await select(inquiry, "trust", question), [id])) as [PrincipalRow];
  return row;
}
