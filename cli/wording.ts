export const counted = (count: number, thing: string): string =>
  `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** Text from a file, with nothing in it that a terminal would act on. */
export const printable = (text: string): string => text.replace(/\p{C}/gu, "\uFFFD");
