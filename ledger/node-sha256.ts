import { hash } from "node:crypto";
import type { Sha256 } from "./format/sha256.ts";

/** Goes through a string because asking Node for a Buffer allocates outside its pool, at twice the cost. */
export const nodeSha256: Sha256 = (data) => Buffer.from(hash("sha256", data, "binary"), "binary");
