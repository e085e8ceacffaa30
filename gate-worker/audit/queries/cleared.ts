import { type Confidentiality, isWithin } from "../../../flow/label.ts";
import { Bitmap } from "../../worker/index.ts";
import type { Scope } from "./scope.ts";

function clearedAt({ index, reader, visible }: Scope, level: Confidentiality, events: Bitmap): Bitmap {
  const seen = events.and(visible);
  if (seen.isEmpty || (reader.systems === "all" && isWithin(level, reader.clearance(null)))) return seen;
  const systems = [...index.values("system")].filter(([system]) => isWithin(level, reader.clearance(system)));
  return Bitmap.union(systems.map(([, ofSystem]) => seen.and(ofSystem)));
}

/** Of events that hold something at these levels, those in which the reader is cleared for it. */
export const clearedAmong = (scope: Scope, byLevel: Iterable<readonly [Confidentiality, Bitmap]>): Bitmap =>
  Bitmap.union([...byLevel].map(([level, events]) => clearedAt(scope, level, events)));
