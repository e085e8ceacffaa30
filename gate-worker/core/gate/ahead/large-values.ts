import { type Transcribed, toContent } from "../../../../flow/content/fit.ts";
import { computePin } from "../../../../flow/content/pin.ts";
import { transcribe, transcribeArguments } from "../../../../flow/content/transcribe.ts";
import type { Json } from "../../../../flow/json.ts";
import type { HashedContent } from "../../../../ledger/log.ts";
import { isSmall, LARGE_REQUEST_BYTES } from "../allowance.ts";
import { runJob } from "./run-job.ts";

/** Handing a small value to a thread costs as much as hashing it. */
const SMALL_BYTES = 1024;

/** For content that no rule looks at, and that has passed `measured`. Undefined where the write can hash it itself. */
export function hashAhead(key: string, contents: readonly Json[], bytes: number): Promise<HashedContent[]> | undefined {
  const most = LARGE_REQUEST_BYTES + contents.length * SMALL_BYTES;
  return bytes <= most || isSmall(contents, most) ? undefined : runJob(key, { kind: "hash", contents });
}

/** `computePin`, on a thread if the content is large. It must be plain JSON, as all that a run holds is. */
export async function pinApart(key: string, content: Json): Promise<string> {
  if (isSmall(content, LARGE_REQUEST_BYTES)) return computePin(content);
  return (await runJob<[string]>(key, { kind: "pin", content }))[0];
}

/** `toContent`, on a thread if the content is large. It comes back in a list, where it cannot be taken for a refusal. */
export async function fitApart(key: string, content: Json): Promise<Json> {
  if (isSmall(content, LARGE_REQUEST_BYTES)) return toContent(content);
  return (await runJob<[Json]>(key, { kind: "fit", content: transcribe(content) }))[0];
}

/** `toArguments`, on a thread. */
export const fitArgumentsApart = (key: string, own: Json): Promise<Transcribed> =>
  runJob(key, { kind: "fit-arguments", transcribed: transcribeArguments(own) });
