import { Refusal } from "../refusal.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The text of a file that a user brings, without its byte-order mark. */
export function textOfFile(bytes: Uint8Array, name = "The file"): string {
  try {
    return utf8.decode(bytes);
  } catch (cause) {
    throw new Refusal("invalid", `${name} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}
