import { LRUCache } from "lru-cache";
import { assumeEvent } from "../../../flow/events/event.ts";
import { CONSOLE, principalKind } from "../../../flow/events/scalars.ts";
import { isRecord, type Json } from "../../../flow/json.ts";
import type { ContentRef } from "../../../ledger/log.ts";
import type { Services } from "../../core/index.ts";
import { keptUntilErasure } from "../../core/index.ts";
import { readProfiles, reduceToLook } from "../../governance/index.ts";
import { readTermHistory, type Terms } from "../../worker/index.ts";
import type { Named } from "./rows.ts";

const HELD_NAMES = 50_000;

export type Namer = (id: string) => Named;

const cacheOf = keptUntilErasure(() => ({
  /** Of those who joined, and of keys, as of this governance event. */
  registered: { at: -1, names: new Map<string, string>() },
  /** Of those whom only runs name. An erased name is remembered with its run, since a later one may give it again. */
  mentioned: new LRUCache<string, string | number>({ max: HELD_NAMES }),
}));

function textIn(content: unknown, ...fields: readonly string[]): string | undefined {
  const json = (content ?? null) as Json;
  const candidates = isRecord(json) ? fields.map((field) => json[field]) : [json];
  return candidates.find((text): text is string => typeof text === "string" && text !== "");
}

/** The names of the console, of every key, and of everyone who has joined. */
export async function registeredNames(services: Services): Promise<ReadonlyMap<string, string>> {
  const cache = cacheOf(services);
  const { index: at, people, keys } = services.gate.governance;
  if (cache.registered.at === at) return cache.registered.names;
  const refs = new Map<string, ContentRef>();
  for (const [id, { created }] of keys) refs.set(id, { at: created.index, commitment: created.body.name });
  const openings = await services.log.content([...refs.values()]);
  const names = new Map([[CONSOLE, "Console"]]);
  for (const [id, { commitment }] of refs) {
    const name = textIn(openings.get(commitment)?.content);
    if (name) names.set(id, name);
  }
  for (const [id, { name }] of await readProfiles(services, people.keys())) names.set(id, name);
  cache.registered = { at, names };
  return names;
}

/** Someone who never signed in is known by what the latest run for them called them. */
async function mentionedNames(services: Services, ids: readonly string[]): Promise<Map<string, string>> {
  const { mentioned } = cacheOf(services);
  const names = new Map(ids.map((id) => [id, textIn(mentioned.get(id)) ?? ""]));
  const unread = ids.filter((id) => !names.get(id));
  if (unread.length === 0) return names;
  const history = await readTermHistory(services);
  const among = (index: Terms) => [index.term("has", "no-parent")];
  const latest: number[] = [];
  for (const id of unread) {
    const [run] = await history.findNewest("person", id, { among });
    if (run && run.index !== mentioned.get(id)) latest.push(run.index);
  }
  const leaves = await services.log.leaves(latest);
  const runs = leaves.map(assumeEvent).filter((event) => event.type === "run.opened");
  const openings = await services.log.content(runs.map(({ index: at, body }) => ({ at, commitment: body.details })));
  for (const { index: at, body } of runs) {
    const name = textIn(openings.get(body.details)?.content, "person") ?? "";
    names.set(body.person ?? "", name);
    mentioned.set(body.person ?? "", name || at);
  }
  return names;
}

const looksOfRegistered = new WeakMap<ReadonlyMap<string, string>, ReadonlySet<string>>();

/** An agent can say that a run is for anyone, so a name that looks like another's is followed by the start of its id. */
function setApart(mentioned: Map<string, string>, registered: ReadonlyMap<string, string>): Map<string, string> {
  const named = [...mentioned].flatMap(([id, name]) => (name ? [{ id, name, look: reduceToLook(name) }] : []));
  if (named.length === 0) return mentioned;
  const taken = looksOfRegistered.get(registered) ?? new Set([...registered.values()].map(reduceToLook));
  looksOfRegistered.set(registered, taken);
  const counts = new Map<string, number>();
  for (const { look } of named) counts.set(look, (counts.get(look) ?? 0) + 1);
  const isApart = (look: string) => counts.get(look) === 1 && !taken.has(look);
  return new Map(
    named.map(({ id, name, look }) => [id, isApart(look) ? name : `${name} (no account, ${id.slice(2, 8)})`]),
  );
}

/** The namer knows every key and everyone who has joined, and of other people those who are asked for here. */
export async function loadNamer(services: Services, ids: Iterable<string | null | undefined>): Promise<Namer> {
  const registered = await registeredNames(services);
  const { people } = services.gate.governance;
  const others = [...new Set(ids)].filter(
    (id): id is string => !!id && principalKind(id) === "person" && !people.has(id),
  );
  const mentioned = setApart(await mentionedNames(services, others), registered);
  return (id) => {
    const kind = principalKind(id);
    return {
      id,
      kind,
      name: registered.get(id) || mentioned.get(id) || `${kind === "key" ? "Key" : "Person"} ${id.slice(2, 8)}`,
    };
  };
}
