import { LedgerError } from "./error.ts";

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (const byte of bytes) binary += String.fromCharCode(byte);
  return btoa(binary);
}

/** RFC 4648 section 5, without padding. */
export function toBase64Url(bytes: Uint8Array): string {
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Accepts only the one padded spelling of the bytes, so that signed text cannot be respelled. */
export function fromBase64(text: string): Uint8Array {
  return decodeExactly(text, text, toBase64);
}

export function fromBase64Url(text: string): Uint8Array {
  return decodeExactly(text, text.replaceAll("-", "+").replaceAll("_", "/"), toBase64Url);
}

function decodeExactly(text: string, standard: string, encode: (bytes: Uint8Array) => string): Uint8Array {
  let bytes: Uint8Array;
  try {
    bytes = Uint8Array.from(atob(standard), (character) => character.charCodeAt(0));
  } catch (cause) {
    throw new LedgerError("malformed", "The text is not base64.", { cause });
  }
  if (encode(bytes) !== text) throw new LedgerError("malformed", "The text is not base64 in its standard spelling.");
  return bytes;
}
