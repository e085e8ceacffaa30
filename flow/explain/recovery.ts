import type { Event } from "../events/event.ts";
import { counted } from "../wording.ts";

const utc = (time: string) => `${time.slice(0, 19).replace("T", " ")} UTC`;

/** What a recovery declares missing from the log, if anything. */
export function describeGap({ index, time, body: { successor } }: Event<"log.recovered">): string | undefined {
  if (!successor) return undefined;
  const what = successor.lost > 0 ? `lost at least ${counted(successor.lost, "event")}` : "may have lost events";
  return `A restore ${what} between ${utc(successor.after)} and ${utc(time)}. From event ${index} on, the log is a successor, under a new name and key.`;
}

/** Which events a recovery brought back without their content, if any. */
export function describeLostContent({ index, body: { restored } }: Event<"log.recovered">): string | undefined {
  if (restored >= index) return undefined;
  const [which, their] =
    restored === index - 1 ? [`Event ${restored} was`, "Its"] : [`Events ${restored} to ${index - 1} were`, "Their"];
  return `${which} appended again from a mirror after a restore (event ${index}). ${their} content was lost in recovery.`;
}

export const explainRecovery = (recovered: Event<"log.recovered">): string =>
  [describeGap(recovered), describeLostContent(recovered)].filter(Boolean).join(" ");
