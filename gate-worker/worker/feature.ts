import type { Feature } from "../feature.ts";

export const worker: Feature = {};
