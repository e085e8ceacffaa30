import type { Feature } from "../feature.ts";
import { follow } from "./follow.ts";

export const worker: Feature = { start: follow };
