import { counted, formatCount } from "../../flow/wording.ts";

/** "8 calls, of which 3 went ahead". */
export function callsThatWentAhead(calls: number, wentAhead: number): string {
  if (calls === 1) return `1 call, which ${wentAhead === 1 ? "went" : "did not go"} ahead`;
  if (wentAhead === calls) return `${counted(calls, "call")}, all of which went ahead`;
  return `${counted(calls, "call")}, of which ${wentAhead === 0 ? "none" : formatCount(wentAhead)} went ahead`;
}
