export const LONGEST_REASON = 2000;

/** Spaces and invisible characters alone are no reason. */
export const isReason = (text: string): boolean => /[\p{L}\p{N}]/u.test(text.replace(/\p{DI}/gu, ""));
