import { getTableName } from "drizzle-orm";
import type { Keys } from "../../../ledger/keys.ts";
import { valueIndex } from "../search/value-index.ts";
import { dependencySegments } from "../trace/segments.ts";
import { links } from "./links.ts";
import type { Projection } from "./projection.ts";
import { runTallies } from "./run-tallies.ts";
import { termSegments } from "./term-segments.ts";

export const PROJECTIONS: readonly Projection[] = [termSegments, links, runTallies, dependencySegments, valueIndex];

const LAYOUTS = PROJECTIONS.map(({ tables, version }) => `${tables.map(getTableName).join("+")}@${version}`).join(" ");

/** What was written under any other version is dropped. Its MACs and search tokens make the secret a part of it. */
export const formatProjectionsVersion = ({ secret }: Keys): string =>
  secret.number === 1 ? LAYOUTS : `${LAYOUTS} secret@${secret.number}`;
