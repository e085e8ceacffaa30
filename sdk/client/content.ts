import { toContent as fit } from "../../flow/content/fit.ts";
import type { Json } from "../../flow/json.ts";

/** A value as a model is shown it, in a form that the gate always takes. It never throws. */
export const toContent = (value: unknown): Json => fit(value);
