import { isRecord, type Json } from "../../../../flow/json.ts";
import { keptUntilErasure } from "../../../core/index.ts";
import { Bitmap, type Terms } from "../../../worker/index.ts";
import { clearedAmong } from "../cleared.ts";
import { unknown } from "../language/unknown.ts";
import { eventsAt, ofType } from "../rows/frame.ts";
import { type Scope, scopeDuring } from "../scope.ts";
import { type ContentField, matchAny } from "./field.ts";

/** Old content is purged first, so a name that none of a model's newest runs still holds is taken for erased. */
const RUNS_TRIED = 64;

/** By pseudonym. An erased name is remembered with the run that was newest then. */
const heldNames = keptUntilErasure(() => new Map<string, string | number>());

/** Leaves have a pseudonym for each model. Its name is in the details of any run that used it. */
async function readName(scope: Scope, pseudonym: string): Promise<string | undefined> {
  const { services, history } = scope;
  const names = heldNames(services);
  const held = names.get(pseudonym);
  if (typeof held === "string") return held;
  const among = (index: Terms) => [index.term("type", "run.opened")];
  const newest = (await history.findNewest("model", pseudonym, { among, most: RUNS_TRIED })).map(({ index }) => index);
  if (held === newest[0]) return undefined;
  const runs = ofType(await eventsAt(scope, newest), "run.opened");
  const openings = await services.log.content(runs.map(({ index: at, body }) => ({ at, commitment: body.details })));
  const name = [...openings.values()]
    .map(({ content }) => content as Json)
    .map((details) => (isRecord(details) ? details.model : undefined))
    .find((model) => typeof model === "string");
  names.set(pseudonym, name ?? newest[0] ?? 0);
  return name;
}

/** The models of the events that the reader is cleared for, each with those events. */
async function readModels(scope: Scope) {
  const models: { name: string | undefined; all: Bitmap; cleared: Bitmap }[] = [];
  for (const [pseudonym, all] of scope.index.values("model")) {
    const cleared = clearedAmong(scope, [["internal", all]]);
    models.push({ all, cleared, name: cleared.isEmpty ? undefined : await readName(scope, pseudonym) });
  }
  return models;
}

const listModels = (scope: Scope) => scope.onceHere("models", () => readModels(scope));

export const modelField: ContentField = {
  title: "Model",
  async judge(scope, rows, values) {
    const models = await listModels(scope);
    const among = (sets: readonly Bitmap[]) => rows.and(Bitmap.union(sets));
    const hidden = among(models.map(({ all, cleared }) => all.without(cleared)));
    const erased = among(models.filter(({ name }) => name === undefined).map(({ cleared }) => cleared));
    const isMeant = (name: string, typed: readonly string[]) =>
      matchAny(typed.map((text) => text.toLowerCase()))(name.toLowerCase());
    const listNames = (among: typeof models) => among.flatMap(({ name }) => name ?? []);
    const findStray = (names: string[]) => values.find((text) => !names.some((name) => isMeant(name, [text])));
    if (findStray(listNames(models)) !== undefined && hidden.isEmpty && erased.isEmpty) {
      // A model that only other periods have is no mistake.
      const names = listNames(await listModels(await scopeDuring(scope)));
      const stray = findStray(names);
      if (stray !== undefined) throw unknown("model", stray, names);
    }
    const meant = models.filter(({ name }) => name !== undefined && isMeant(name, values));
    return { matching: among(meant.map(({ cleared }) => cleared)), hidden, erased };
  },
  async order(scope, rows, direction) {
    return (await listModels(scope))
      .flatMap(({ name, cleared }) => (name === undefined ? [] : { name, cleared }))
      .sort((one, other) => direction * one.name.localeCompare(other.name, "en", { numeric: true }))
      .flatMap(({ cleared }) => rows.and(cleared).descending());
  },
  async offer(scope, rows) {
    return (await listModels(scope)).flatMap(({ name, cleared }) => (name && cleared.meets(rows) ? name : []));
  },
};
