import type { ErasureRequest } from "../../../../gate-worker/compliance/erasure/plan.ts";
import { parseTarget } from "../../../../gate-worker/compliance/erasure/target.ts";
import { textOf } from "../../../attempt.ts";

export function erasureRequestIn(data: FormData): ErasureRequest {
  const given = (name: string) => (data.has(name) ? textOf(data, name) : undefined);
  const typed = { subject: given("subject")?.split("\n"), run: given("run"), value: given("value") };
  return { target: parseTarget({ ...typed, matchesOnly: data.has("matchesOnly") }), inForce: data.has("inForce") };
}
