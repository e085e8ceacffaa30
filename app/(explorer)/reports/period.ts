import { readField } from "../../attempt.ts";

export const periodIn = (data: FormData) => ({
  from: readField(data, "from"),
  to: readField(data, "to"),
  timeZone: readField(data, "timeZone") || "UTC",
});
