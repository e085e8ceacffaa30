import type { Json } from "../../../../flow/json.ts";
import type { HashedContent } from "../../../../ledger/log.ts";
import { LARGE_REQUEST_BYTES } from "../allowance.ts";
import { runJob } from "./run-job.ts";

/** Handing a small value to a thread costs as much as hashing it. */
const SMALL_BYTES = 1024;

/** For content that no rule looks at, and that has passed `measured`. Undefined where the write can hash it itself. */
export function hashAhead(key: string, contents: readonly Json[], bytes: number): Promise<HashedContent[]> | undefined {
  const isLarge = bytes - contents.length * SMALL_BYTES > LARGE_REQUEST_BYTES;
  return isLarge ? runJob(key, { kind: "hash", contents }) : undefined;
}
