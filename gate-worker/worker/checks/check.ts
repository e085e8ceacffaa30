import type { Event } from "../../../flow/events/event.ts";
import type { Services } from "../../core/index.ts";
import type { Position } from "../position.ts";
import type { PageContent } from "../read-content.ts";

/** Checked leaves from `first` up to but not including `until`, all of which the projections cover. */
export interface CheckedStretch {
  readonly first: number;
  readonly until: number;
  /** Those that are well-formed. */
  readonly events: readonly Event[];
  readonly content: PageContent;
  readonly position: Position;
}

/** How a table differs from what the leaves give. */
export interface Damage {
  /** As a clause, without content. */
  readonly what: string;
  readonly events: readonly number[];
}

/** Compares a projection's tables with a stretch of the log. It writes nothing. */
export type Check = (stretch: CheckedStretch, services: Services) => Promise<Damage | undefined>;
