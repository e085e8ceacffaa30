import type { Json } from "../../../flow/json.ts";
import type { Task } from "../../core/index.ts";
import type { Span } from "./characters.ts";
import { createLocator } from "./locate.ts";

export interface Search {
  readonly text: string;
  readonly values: readonly Json[];
}

/** The program of the threads that search long texts. It keeps nothing of one. */
export default ({ job: { text, values } }: Task<Search>): (Span | undefined)[] => values.map(createLocator(text));
