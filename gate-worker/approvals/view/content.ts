import canonicalize from "canonicalize";
import type { Event } from "../../../flow/events/event.ts";
import type { Lists } from "../../../flow/examine/content.ts";
import { elementsAs } from "../../../flow/examine/typed-facts.ts";
import { getField, type Json, type JsonObject } from "../../../flow/json.ts";
import { type Confidentiality, confidentialityOf, isWithin, join, type Label, NEUTRAL } from "../../../flow/label.ts";
import { elementType } from "../../../flow/policy/term.ts";
import { isText } from "../../../flow/types/candidates.ts";
import { conform } from "../../../flow/types/conform.ts";
import { matchKey } from "../../../flow/types/match.ts";
import type { Reader } from "../../audit/index.ts";
import { type Characters, findMismatches, inspectCharacters, type Mismatch } from "../../audit/index.ts";
import type { Services } from "../../core/index.ts";
import { loadLists } from "../../core/index.ts";
import { type Confirmation, listConfirmations } from "./confirmations.ts";
import { type Dispute, findExpectedRows, listDisputes } from "./disputes.ts";
import type { FrozenArgument, FrozenCall } from "./frozen-call.ts";
import { namedRows } from "./named-rows.ts";
import { type Comparison, nearestTo } from "./nearest.ts";
import { listAddedReaders } from "./overrides.ts";
import { type Precedents, readPrecedents } from "./precedents.ts";
import { ELEMENTS_COMPARED, findShownTree, shortlist } from "./shortlist.ts";
import { shownText } from "./shown-text.ts";
import { type SourceView, viewSources } from "./sources.ts";
import type { StoryEvent } from "./story.ts";
import { listTrustedValues } from "./trusted-values.ts";

export interface ValueView {
  readonly name: string;
  /** With the salt, the browser checks what it shows against the commitment that it signs. */
  readonly opening: NonNullable<FrozenArgument["opening"]>;
  readonly form: "iban" | "prose" | "code";
  readonly characters: Characters;
  /** The exact form that the tool gets, where that is spelled otherwise. */
  readonly runsAs: string | undefined;
  readonly comparisons: readonly Comparison[];
  /** How many elements of a long list were not compared. */
  readonly uncompared: number;
  readonly trail: FrozenArgument["trail"];
}

/** All that a request's page shows from the vault. Erased values are left out. */
export interface RequestContent {
  /** The most confidential of it. */
  readonly level: Confidentiality;
  readonly title: string | undefined;
  /** As the agent gave it. */
  readonly person: string | undefined;
  readonly values: readonly ValueView[];
  readonly mismatches: readonly Mismatch[];
  /** Whom a signature lets read what they are no reader of. */
  readonly addedReaders: readonly string[];
  readonly sources: readonly SourceView[];
  readonly confirmations: readonly Confirmation[];
  readonly precedents: Precedents;
  /** By event: a signature's reason, or an outcome's outside reference. */
  readonly notes: Readonly<Record<number, string>>;
}

/** Titles, names and reasons have no label of their own. */
const WRITTEN_BY_PEOPLE: Label = "trusted internal";

const levelOf = (labels: readonly Label[]): Confidentiality => confidentialityOf(labels.reduce(join, NEUTRAL));

function valueViewOf(
  call: FrozenCall,
  lists: Lists,
  named: ReadonlySet<JsonObject>,
  disputes: readonly Dispute[],
  argument: FrozenArgument,
): ValueView[] {
  const { parameter, opening, pieces } = argument;
  if (!opening) return [];
  const type = elementType(parameter.type);
  const text = shownText(opening.content);
  const exact = conform(parameter.type, opening.content) ?? opening.content;
  const compared = pieces.map(({ target, content, needsSignature }) => {
    const itemType = elementType(target.type);
    const trusted = listTrustedValues(call, lists, target);
    const elements = trusted.length > 0 ? elementsAs(target.type, content) : [];
    const comparisons = elements
      .slice(0, ELEMENTS_COMPARED)
      .flatMap((element) => {
        const key = matchKey(itemType, element) ?? "";
        const dispute = disputes.find(
          ({ argument: name, values }) =>
            name === target.name && (values?.passed.some((one) => matchKey(itemType, one) === key) ?? true),
        );
        const disputedBy = dispute && { set: dispute.set, isCertain: dispute.values !== undefined };
        return nearestTo(itemType, key, trusted, named).map((comparison) => ({ ...comparison, disputedBy }));
      })
      .filter(({ relation }) => needsSignature || relation === "same");
    return { comparisons, uncompared: Math.max(0, elements.length - ELEMENTS_COMPARED) };
  });
  const isProse = isText(type) || type.kind === "Record";
  return [
    {
      name: parameter.name,
      opening,
      trail: argument.trail,
      form: isProse ? "prose" : parameter.type.kind === "IBAN" ? "iban" : "code",
      characters: inspectCharacters(text, isProse),
      runsAs: canonicalize(exact) === canonicalize(opening.content) ? undefined : shownText(exact),
      comparisons: compared.flatMap(({ comparisons }) => comparisons),
      uncompared: compared.reduce((sum, { uncompared }) => sum + uncompared, 0),
    },
  ];
}

async function notesOf({ log }: Services, events: readonly Event[]): Promise<RequestContent["notes"]> {
  const refs = events.flatMap(({ index, type, body }) => {
    const commitment = type === "request.signed" ? body.reason : type === "call.finished" ? body.reference : undefined;
    return commitment === undefined ? [] : [{ at: index, commitment }];
  });
  const openings = await log.content(refs);
  const kept = refs.filter(({ commitment }) => openings.has(commitment));
  return Object.fromEntries(
    kept.map(({ at, commitment }) => [at, shownText(openings.get(commitment)?.content as Json)]),
  );
}

async function detailsOf({ log }: Services, { index, body }: Event<"run.opened">) {
  const details = (await log.content([{ at: index, commitment: body.details }])).get(body.details)?.content;
  const [title, person] = ["title", "person"].map((name) => getField(details as Json, name)?.toString());
  return { title, person };
}

export async function readRequestContent(
  services: Services,
  reader: Reader,
  call: FrozenCall,
  story: readonly StoryEvent[],
): Promise<RequestContent> {
  const { governance } = services.gate;
  const { policy, opened } = call;
  const lists = await loadLists(services.log, governance, findShownTree(governance, call));
  const sources = await viewSources(call);
  const context = sources.map(({ text }) => text).join("\n");
  const named = new Set((await Promise.all([...lists.values()].map((rows) => namedRows(rows, context)))).flat());
  const compared = await shortlist(call, lists, named);
  const contents = call.arguments.flatMap(({ parameter, opening }): [string, Json][] =>
    opening ? [[parameter.name, opening.content]] : [],
  );
  const mismatches = await findMismatches(policy, call.decided.body, new Map(contents), lists);
  const disputes = listDisputes(call, mismatches);
  const values = call.arguments.flatMap((argument) => valueViewOf(call, compared, named, disputes, argument));

  const comparisons = values.flatMap((value) => value.comparisons);
  const alike = comparisons.flatMap(({ relation, of }) => (relation !== "far" && of.row ? [of.row] : []));
  // Whoever the call or its source names in place of the rightful party would gladly confirm it.
  const likely = new Set(disputes.length > 0 ? await findExpectedRows(lists, disputes) : [...alike, ...named]);
  const confirmations = opened.body.terms.flatMap((terms) => {
    const rule = policy.rules.get(terms.rule);
    return rule?.kind === "approve" ? listConfirmations(policy, rule, lists, likely, disputes[0]?.set) : [];
  });
  const level = levelOf([
    WRITTEN_BY_PEOPLE,
    ...story.flatMap(({ type, body }) => (type === "call.finished" && body.reference ? [body.label] : [])),
    ...opened.body.arguments.map(({ from }) => from),
    ...sources.map(({ label }) => label),
    ...comparisons.map(({ of }) => of.label),
    ...mismatches.flatMap(({ label }) => label ?? []),
    ...confirmations.flatMap(({ contacts }) => contacts.map(({ label }) => label)),
  ]);

  const precedents = await readPrecedents(services, reader, call);
  // A reason may quote its request, so it is as confidential as that is.
  const earlier = precedents.found
    .filter((precedent) => isWithin(levelOf(precedent.opened.body.arguments.map(({ from }) => from)), level))
    .flatMap(({ signatures }) => signatures.slice(-1));
  const notes = await notesOf(services, [...story, ...earlier]);
  return {
    level,
    ...(await detailsOf(services, call.runOpened)),
    values,
    mismatches,
    addedReaders: listAddedReaders(call),
    sources,
    confirmations,
    precedents,
    notes,
  };
}
