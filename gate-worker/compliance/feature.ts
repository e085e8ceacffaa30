import type { Feature } from "../feature.ts";

export const compliance: Feature = {};
