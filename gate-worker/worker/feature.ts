import type { Feature } from "../core/feature.ts";
import { follow } from "./follow.ts";

export const worker: Feature = { start: follow };
