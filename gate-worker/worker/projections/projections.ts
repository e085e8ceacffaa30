import { getTableName } from "drizzle-orm";
import { valueIndex } from "../search/value-index.ts";
import { dependencySegments } from "../trace/segments.ts";
import { links } from "./links.ts";
import type { Projection } from "./projection.ts";
import { runTallies } from "./run-tallies.ts";
import { termSegments } from "./term-segments.ts";

export const PROJECTIONS: readonly Projection[] = [termSegments, links, runTallies, dependencySegments, valueIndex];

/** What was written under any other version is dropped. */
export const PROJECTIONS_VERSION = PROJECTIONS.map(
  ({ tables, version }) => `${tables.map(getTableName).join("+")}@${version}`,
).join(" ");
