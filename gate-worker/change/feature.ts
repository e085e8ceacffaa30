import type { Feature } from "../feature.ts";

export const change: Feature = {};
