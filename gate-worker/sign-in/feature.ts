import type { Feature } from "../feature.ts";

export const signIn: Feature = {};
