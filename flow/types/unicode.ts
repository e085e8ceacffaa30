/** The half-width voicing marks are letters that normalise to marks. */
const RUN_OF_MARKS = /[\p{M}\uFF9E\uFF9F]{30}/gu;
const BEYOND_ASCII = /[\u0080-\uffff]/;
const GRAPHEME_JOINER = "\u034F";

/** Normalising sorts each run of combining marks in quadratic time, so long runs are broken, as in UAX #15, section 13. */
export const normalised = (text: string, form: "NFC" | "NFKC"): string =>
  BEYOND_ASCII.test(text) ? text.replace(RUN_OF_MARKS, `$&${GRAPHEME_JOINER}`).normalize(form) : text;
