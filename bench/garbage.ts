import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");

/** In the benchmark's own process: all of it, or with `minor` what is young. */
export const collectGarbage: (options?: { readonly type: "minor" }) => void = runInNewContext("gc");
