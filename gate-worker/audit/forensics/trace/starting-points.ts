import type { Body } from "../../../../flow/events/event.ts";
import { principalKind } from "../../../../flow/events/scalars.ts";
import { findInput, listCauses } from "../../../../flow/explain/causes.ts";
import type { Services } from "../../../core/index.ts";
import type { Shown, Terms } from "../../../worker/index.ts";
import { readShownContent, valueNamed } from "../../../worker/index.ts";
import { type Inquiry, inquire } from "../../queries/inquiry.ts";
import { isKnownTo } from "../../queries/language/principals.ts";
import { loadNamer } from "../../queries/names.ts";
import type { Reader } from "../../queries/reader.ts";
import { readTools } from "../../queries/rows/event-rows.ts";
import { eventsAt, loadFrame, ofType } from "../../queries/rows/frame.ts";
import type { Named, Row } from "../../queries/rows.ts";
import { findWithinReach } from "../../queries/scope.ts";
import { contentToText } from "../excerpt.ts";
import { sourcesKnownTo } from "./start.ts";

const BLOCKS_READ = 40;
const DOCUMENTS_LISTED = 8;
const PRINCIPALS_LISTED = 24;
const OPENING_LENGTH = 240;

export interface Suspect extends Row {
  readonly source: string | null;
  readonly opening: Shown;
}

/** What an auditor most often traces. Anything else is one field away. */
export interface StartingPoints {
  /** The inputs that the newest blocks name as causes. */
  readonly documents: readonly Suspect[];
  readonly signers: readonly Named[];
  readonly keys: readonly Named[];
  readonly sources: readonly string[];
}

function listNamedInputs(body: Body<"call.decided">): number[] {
  const { block } = body;
  return block ? listCauses(block).flatMap((cause) => findInput(body, block, cause) ?? []) : [];
}

async function suspectsOf(inquiry: Inquiry): Promise<Suspect[]> {
  const among = (index: Terms) => [findWithinReach(inquiry.reader, index)];
  const newest = await inquiry.history.findNewest("verdict", "block", { among, most: BLOCKS_READ });
  const blocks = ofType(
    await eventsAt(
      inquiry,
      newest.map(({ index }) => index),
    ),
    "call.decided",
  );
  const causes = new Set(blocks.flatMap(({ body }) => listNamedInputs(body)));
  const { events, row, clearance } = await loadFrame(
    inquiry,
    await eventsAt(inquiry, [...causes].slice(0, DOCUMENTS_LISTED)),
  );
  const itemsOf = await readShownContent(inquiry.services, events, clearance, (name) => name === "content");
  const findTool = await readTools(inquiry, events);
  return events.flatMap((event): Suspect[] => {
    const value = valueNamed(itemsOf(event), "content");
    if (!value) return [];
    const opening =
      value.state === "shown" ? { ...value, content: contentToText(value.content).slice(0, OPENING_LENGTH) } : value;
    return [
      {
        ...row(event),
        source: event.type === "value.attested" ? event.body.source : findTool(event),
        opening,
      },
    ];
  });
}

export async function listStartingPoints(services: Services, reader: Reader): Promise<StartingPoints> {
  const inquiry = await inquire(services, reader);
  const named = await loadNamer(services, []);
  const newestOf = (ids: Iterable<string>) =>
    [...ids]
      .filter((id) => isKnownTo(inquiry, id))
      .slice(-PRINCIPALS_LISTED)
      .map(named)
      .sort((a, b) => a.name.localeCompare(b.name));
  return {
    documents: await suspectsOf(inquiry),
    signers: newestOf(inquiry.history.listValues("signer")),
    keys: newestOf(inquiry.history.listValues("actor").filter((id) => principalKind(id) === "key")),
    sources: sourcesKnownTo(inquiry),
  };
}
