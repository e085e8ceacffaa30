import type { Span } from "../../gate-worker/audit/index.ts";

export const isPlainIban = (text: string): boolean => /^[A-Z]{2}\d{2}[A-Z\d]{11,30}$/.test(text);

/** In fours, as it is printed and read aloud. The gaps are margins, so the text itself is unchanged. */
export function Iban({ text, differing = [] }: { text: string; differing?: readonly Span[] }) {
  const places = [...Array(text.length).keys()];
  return (
    <span className="[&>:nth-child(4n)]:mr-[0.5ch]">
      {places.map((at) =>
        differing.some(({ from, to }) => from <= at && at < to) ? (
          <mark key={at} className="rounded-none font-bold text-warning underline underline-offset-3 outline-0">
            {text[at]}
          </mark>
        ) : (
          <span key={at}>{text[at]}</span>
        ),
      )}
    </span>
  );
}
