import type { Feature } from "../core/index.ts";
import { follow } from "./follow.ts";

export const worker: Feature = { start: follow };
