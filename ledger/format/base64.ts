import { type BytesCoder, base64, base64urlnopad } from "@scure/base";
import { LedgerError } from "./error.ts";

export const toBase64 = (bytes: Uint8Array): string => base64.encode(bytes);

/** RFC 4648 section 5, without padding. */
export const toBase64Url = (bytes: Uint8Array): string => base64urlnopad.encode(bytes);

export const fromBase64 = (text: string): Uint8Array => decode(base64, text);

export const fromBase64Url = (text: string): Uint8Array => decode(base64urlnopad, text);

/** The library accepts only the one spelling of the bytes, so signed text cannot be respelled. */
function decode(coder: BytesCoder, text: string): Uint8Array {
  try {
    return coder.decode(text);
  } catch (cause) {
    throw new LedgerError("malformed", "The text is not base64 in its standard spelling.", { cause });
  }
}
