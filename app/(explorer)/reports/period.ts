import { textOf } from "../../attempt.ts";

export const periodIn = (data: FormData) => ({
  from: textOf(data, "from"),
  to: textOf(data, "to"),
  timeZone: textOf(data, "timeZone") || "UTC",
});
