import { type Event, isRunEvent } from "../../../flow/events/event.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { NEWEST_FORMAT, type ReportFormat } from "../format.ts";
import { anchoringSection } from "./anchoring.ts";
import { authoritySection } from "./authority.ts";
import { callsSection } from "./calls.ts";
import { changesSection } from "./changes.ts";
import { downtimeSection } from "./downtime.ts";
import { findingsSection } from "./findings.ts";
import { injectionsSection } from "./injections.ts";
import { keepingSection } from "./keeping.ts";
import { oversightSection } from "./oversight.ts";
import { earlier, later, type ReportScope, type Span } from "./section.ts";
import { useSection } from "./use.ts";

const sectionsOf = (subject: ReportScope, format: ReportFormat) => ({
  use: useSection(subject),
  calls: callsSection(),
  governance: changesSection(),
  injections: injectionsSection(subject.system, format),
  oversight: oversightSection(),
  authority: authoritySection(subject.system),
  findings: findingsSection(),
  outages: downtimeSection(subject),
  anchoring: anchoringSection(),
  keeping: keepingSection(subject.system),
});

type Sections = ReturnType<typeof sectionsOf>;

export interface Extent {
  /** The part of the period for which the system was registered and the log has been written. */
  readonly covered: Span;
  /** A later event shows that the period is over. */
  readonly isOver: boolean;
  /** Null if the system was registered only after the period. */
  readonly registered: { readonly event: number; readonly time: string } | null;
  /** Of the whole log in the period. */
  readonly first: number | null;
  readonly last: number | null;
}

export type Figures = { readonly extent: Extent } & {
  readonly [Name in keyof Sections]: ReturnType<Sections[Name]["figures"]>;
};

/** Every figure of a report, from the events of its pack and the policies alone. The maker and the verifier share it. */
export class FiguresFold {
  readonly #subject: ReportScope;
  readonly #sections: Sections;
  readonly #listeners: readonly Sections[keyof Sections][];
  readonly #ownStreams = new Set<string>();
  #registered: Extent["registered"] = null;
  #first: number | null = null;
  #last: number | null = null;
  #latestTime = "";
  #isOver = false;

  constructor(subject: ReportScope, format = NEWEST_FORMAT) {
    this.#subject = subject;
    this.#sections = sectionsOf(subject, format);
    this.#listeners = Object.values(this.#sections);
  }

  /** In the log's order, after `governance` has folded the event. */
  fold(event: Event, governance: Governance): void {
    const { from, until } = this.#subject;
    this.#isOver = until !== null && event.time >= until;
    if (this.#isOver) return;
    this.#latestTime = event.time;
    const heard = { event, governance, inPeriod: from === null || event.time >= from, isOwn: this.#owns(event) };
    if (heard.inPeriod) {
      this.#first ??= event.index;
      this.#last = event.index;
    }
    if (event.type === "system.created" && heard.isOwn) this.#registered = { event: event.index, time: event.time };
    for (const section of this.#listeners) section.hear(heard);
  }

  figures(): Figures {
    const covered = this.#covered();
    const extent = {
      covered,
      isOver: this.#isOver,
      registered: this.#registered,
      first: this.#first,
      last: this.#last,
    };
    const parts = Object.entries(this.#sections).map(([name, section]) => [name, section.figures(covered)]);
    return { extent, ...Object.fromEntries(parts) };
  }

  #owns(event: Event): boolean {
    const namesSystem = "system" in event.body && event.body.system === this.#subject.system;
    if (!isRunEvent(event)) return namesSystem && !/^(report|pack)\./.test(event.type);
    if (event.type === "run.opened" && namesSystem) this.#ownStreams.add(event.stream);
    return event.type === "run.closed" ? this.#ownStreams.delete(event.stream) : this.#ownStreams.has(event.stream);
  }

  #covered(): Span {
    const until = (this.#isOver && this.#subject.until) || this.#latestTime;
    const from = later(this.#subject.from ?? "", this.#registered?.time ?? until);
    return { from: earlier(from, until), until };
  }
}
