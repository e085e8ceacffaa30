import type { Feature } from "../feature.ts";

export const approvals: Feature = {};
