import type { ErasureRequest } from "../../../../gate-worker/compliance/index.ts";
import { parseTarget } from "../../../../gate-worker/compliance/index.ts";
import { readField } from "../../../attempt.ts";

export function erasureRequestIn(data: FormData): ErasureRequest {
  const given = (name: string) => (data.has(name) ? readField(data, name) : undefined);
  const typed = { subject: given("subject")?.split("\n"), run: given("run"), value: given("value") };
  return { target: parseTarget({ ...typed, matchesOnly: data.has("matchesOnly") }), inForce: data.has("inForce") };
}
