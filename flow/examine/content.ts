import { parseExact } from "../content/exact-json.ts";
import { parseContent } from "../content/parse.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Format } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import type { Value } from "../run/state.ts";
import type { MatchIndex } from "./match-index.ts";
import type { RequestIndex } from "./repeats.ts";
import type { SuccessIndex } from "./require.ts";
import type { RowIndex } from "./rows.ts";

/** The rows of each list in the governed tree that is in force. An erased list is absent. */
export type Lists = ReadonlyMap<string, readonly JsonObject[]>;

/** Told of content before work is done on it. It may throw, so an index must stay whole wherever it is stopped. */
export interface Meter {
  /** For work that goes word by word, such as finding links or checking types. */
  study(content: Json): void;
  /** For one quick pass, such as a hash. */
  skim(content: Json): void;
}

/** A family's content by commitment, and what has been worked out from it so far. Erased content is absent. */
export class RunContent {
  readonly #held = new Map<string, Json>();
  readonly #parsed = new Map<string, Json | undefined>();
  readonly matchIndexes = new Map<string, MatchIndex>();
  readonly rowIndexes = new Map<string, RowIndex>();
  readonly successIndexes = new Map<string, SuccessIndex>();
  readonly requestIndexes = new Map<string, RequestIndex>();
  /** By value and kind of address. Null where the value restricts nobody. */
  readonly readers = new Map<string, ReadonlySet<string> | null>();
  meter: Meter | undefined;

  add(commitment: string, content: Json): void {
    this.#held.set(commitment, content);
  }

  remove(commitment: string): void {
    this.#held.delete(commitment);
    for (const format of ["text", "json", "yaml"] satisfies Format[]) this.#parsed.delete(format + commitment);
  }

  has(commitment: string): boolean {
    return this.#held.has(commitment);
  }

  /** As `find`, but the meter is not told. */
  protected lookUp(commitment: string): Json | undefined {
    return this.#held.get(commitment);
  }

  find(commitment: string, work: keyof Meter = "study"): Json | undefined {
    const content = this.lookUp(commitment);
    if (content !== undefined) this.meter?.[work](content);
    return content;
  }

  get(commitment: string, work?: keyof Meter): Json {
    const content = this.find(commitment, work);
    if (content === undefined)
      throw new Refusal("conflict", "This needs content that has been erased, or was lost in recovery.");
    return content;
  }

  parses(commitment: string, format: Format): boolean {
    return this.#parse(commitment, format, format === "yaml" ? "study" : "skim") !== undefined;
  }

  /** Undefined if it does not parse. */
  parsed(commitment: string, format: Format): Json | undefined {
    return this.#parse(commitment, format, "study");
  }

  #parse(commitment: string, format: Format, work: keyof Meter): Json | undefined {
    const [key, raw] = [format + commitment, this.get(commitment, work)];
    if (!this.#parsed.has(key)) this.#parsed.set(key, parseContent(format, raw));
    return this.#parsed.get(key);
  }

  /** As `structured`, but an integer that parsing a JSON text would round stays its digits. */
  exact(value: Value): Json {
    const [raw, structured] = [this.get(value.content.commitment, "skim"), this.structured(value)];
    const isJsonText = typeof raw === "string" && raw !== structured && value.fields?.source.format === "json";
    return isJsonText ? (parseExact(raw, String) as Json) : structured;
  }

  /** A value as operations and matches see it: an attested one parsed in its source's format, any other as it is. */
  structured({ index, content, fields }: Value): Json {
    const parsed = fields?.node === index ? this.parsed(content.commitment, fields.source.format) : undefined;
    return parsed === undefined ? this.get(content.commitment) : parsed;
  }
}
