import type { Feature } from "../feature.ts";

export const explorer: Feature = {};
