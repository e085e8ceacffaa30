import type { OutgoingFile } from "../../../evidence/archive/write-zip.ts";
import { verifierPage } from "../../../evidence/browser/verifier-page.ts";
import { DOSSIER_FORMAT, DOSSIER_PATHS, type Dossier } from "../../../evidence/dossier/dossier.ts";
import { FactsFold, listMentioned } from "../../../evidence/dossier/facts.ts";
import { writeDossierTables } from "../../../evidence/dossier/tables.ts";
import type { CaseScope } from "../../../evidence/pack/manifest.ts";
import { writePack } from "../../../evidence/pack/write-pack.ts";
import { renderApart } from "../../../evidence/report/pdf/render-apart.ts";
import { type Case, casesView, findActText } from "../../../flow/cases/cases.ts";
import { assumeEvent, type Event } from "../../../flow/events/event.ts";
import { GOVERNANCE, rootRunId, runOfStream } from "../../../flow/events/streams.ts";
import { isWithin } from "../../../flow/label.ts";
import { Replay } from "../../../flow/replay/replay.ts";
import { VERSION } from "../../../sdk/version.ts";
import { inquire, loadNamer, type Reader, rowsAt } from "../../audit/index.ts";
import type { Services } from "../../core/index.ts";
import { type Anchorer, isOnline } from "../../integrity/index.ts";
import { pacedLog } from "../paced-log.ts";
import { packOrder } from "../packs/pack-order.ts";
import { permitExport } from "../packs/permit-export.ts";
import { findCase } from "./find-case.ts";

/** Page one has room for no more. */
const MOST_WARNINGS = 3;
const ROWS_AT_ONCE = 500;

export interface DossierRequest {
  readonly case: number;
  readonly texts: boolean;
  readonly content: boolean;
}

async function findScope({ log }: Services, exported: Event<"case.exported">, gathered: number[]): Promise<CaseScope> {
  const events = (await log.leaves(gathered.sort((a, b) => a - b))).map(assumeEvent);
  const isLoose = (event: Event) => runOfStream(event.stream) === undefined && event.stream !== GOVERNANCE;
  return {
    kind: "case",
    case: exported.body.case,
    end: exported.index + 1,
    runs: [...new Set(events.flatMap(({ stream }) => runOfStream(stream) ?? []).map(rootRunId))],
    events: events.filter(isLoose).map(({ index }) => index),
  };
}

/** With their salts, so that a verifier can hold each against its leaf. */
async function readTexts({ log }: Services, reader: Reader, state: Case): Promise<Dossier["texts"]> {
  const clearance = reader.clearance(state.opened.body.system);
  const refs = state.acts.flatMap((act) => {
    const commitment = findActText(act);
    return commitment && "level" in act.body && isWithin(act.body.level, clearance)
      ? { at: act.index, commitment }
      : [];
  });
  const openings = await log.content(refs);
  return Object.fromEntries(
    refs.flatMap(({ at, commitment }) => {
      const opening = openings.get(commitment);
      return opening ? [[at, { text: String(opening.content), salt: opening.salt }]] : [];
    }),
  );
}

async function readWords(services: Services, reader: Reader, facts: Dossier["facts"]): Promise<Dossier["words"]> {
  const { events, principals } = listMentioned(facts);
  const [inquiry, name] = await Promise.all([inquire(services, reader), loadNamer(services, principals)]);
  const sentences: Record<string, string> = {};
  for (let at = 0; at < events.length; at += ROWS_AT_ONCE) {
    for (const { index, summary } of await rowsAt(inquiry, "events", events.slice(at, at + ROWS_AT_ONCE)))
      sentences[index] = summary;
  }
  return { names: Object.fromEntries(principals.map((id) => [id, name(id).name])), sentences };
}

/** Records the export and has it anchored. Returns the way to write the zip, of which no byte is made yet. */
export async function prepareDossier(services: Services, anchorer: Anchorer, reader: Reader, asked: DossierRequest) {
  const { gate, log, isDemo } = services;
  findCase(services, reader, asked.case);
  const { exported, gathered } = await gate.record(({ append, governance, time }) => {
    permitExport(
      governance,
      { actor: reader.id, time },
      { from: null, until: null, content: asked.content },
      undefined,
    );
    const exported = append("case.exported", reader.id, asked);
    return { exported, gathered: [...(casesView(governance).get(asked.case)?.gathered.keys() ?? [])] };
  });
  const scope = await findScope(services, exported, gathered);
  const attempts = await anchorer.anchor(anchorer.book.standings.filter(isOnline));
  const warnings = attempts.flatMap((each) =>
    "error" in each
      ? `The anchor ${each.anchor} failed, so it does not vouch for the last events of this dossier.`
      : [],
  );
  const order = await packOrder(services, anchorer.book, { scope, content: asked.content, since: [] });

  async function write(sink: WritableStream<Uint8Array>): Promise<void> {
    const replay = new Replay(gate.governance.policies);
    const factsFold = new FactsFold(scope);
    function fold(event: Event): void {
      const [divergence] = replay.step(event);
      if (divergence && warnings.length < MOST_WARNINGS)
        warnings.unshift(
          `Event ${event.index} does not replay, so this dossier will fail its check. ${divergence.detail}`,
        );
      factsFold.fold(event, replay.governance);
    }
    async function* files(): AsyncGenerator<OutgoingFile> {
      const { facts, state } = factsFold.finish();
      const dossier: Dossier = {
        format: DOSSIER_FORMAT,
        log: log.origin,
        making: { software: `Flowledger ${VERSION}`, fiction: isDemo, warnings },
        facts,
        texts: asked.texts ? await readTexts(services, reader, state) : {},
        words: await readWords(services, reader, facts),
      };
      yield { path: DOSSIER_PATHS.pdf, chunks: [await renderApart(dossier)] };
      // Stored as they are, since repeated sentences could shrink enough to pass for a zip bomb.
      yield { path: DOSSIER_PATHS.json, chunks: [`${JSON.stringify(dossier, null, 1)}\n`], uncompressed: true };
      for (const [path, text] of writeDossierTables(dossier)) yield { path, chunks: [text], uncompressed: true };
      yield { path: DOSSIER_PATHS.verifier, chunks: [await verifierPage()] };
    }
    await writePack(pacedLog(log, undefined), { ...order, attachment: { fold, files } }, sink);
  }
  return { exported, warnings, write };
}
