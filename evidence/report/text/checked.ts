import { counted } from "../../../flow/wording.ts";
import { localTime } from "../figures/calendar.ts";
import type { Report } from "../report.ts";

const DAY_MS = 86_400_000;

/** A full check is due each day, and on a large log takes some days. */
export const isCheckOverdue = (began: string, now: string): boolean => Date.parse(now) - Date.parse(began) > 7 * DAY_MS;

/** What a report that found no damage may claim. */
export interface Claim {
  /** All of the log was checked for this report. */
  readonly isWhole: boolean;
  readonly text: string;
  /** For the headline, if the rest of the log was not checked, or not lately. */
  readonly caveat?: string | undefined;
}

const REPLAYED = "and each verdict of the period came out the same when decided again.";

export function describeChecked({ subject, making: { checked, time } }: Report): Claim {
  // Format 1 always checked the whole log.
  if (!checked || checked.afresh.some(({ from, to }) => from === 0 && to === checked.size)) {
    const failed = checked?.failed ?? null;
    const mended = failed === null ? "" : ` The damage that an earlier check found (event ${failed}) is gone.`;
    return { isWhole: true, text: `Each stored event matched the signed tree, ${REPLAYED}${mended}` };
  }
  const { full, recovered } = checked;
  if (!full) {
    const never =
      recovered === null
        ? "No full check of the log is on record"
        : `No full check has passed since the log was recovered (event ${recovered})`;
    return {
      isWhole: false,
      text: `Each stored event of the period matched the signed tree, ${REPLAYED} ${never}, so damage to other events would not show here.`,
      caveat: "The rest of the log is unchecked",
    };
  }
  const days = Math.floor((Date.parse(time) - Date.parse(full.began)) / DAY_MS);
  return {
    isWhole: false,
    text:
      `Each stored event of the period, and each from event ${full.size} on, matched the signed tree, ${REPLAYED} ` +
      `The rest was not checked again: the first ${counted(full.size, "event")} passed a full check that began on ` +
      `${localTime(full.began, subject.timeZone)} (event ${full.event}), and later damage to them would not show here.`,
    caveat: isCheckOverdue(full.began, time) ? `The rest of the log was last checked ${days} days ago` : undefined,
  };
}
