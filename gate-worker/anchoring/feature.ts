import type { Feature } from "../feature.ts";

export const anchoring: Feature = {};
