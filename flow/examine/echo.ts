import type { Json } from "../json.ts";
import { isUntrusted } from "../label.ts";
import type { Call } from "../run/state.ts";
import { mentions } from "../types/match.ts";
import { listSpellings, type Needle, needlesIn, typeOfArgument } from "./sent.ts";
import type { Evidence } from "./trusted-set.ts";
import { isUnread } from "./unread.ts";

/** Each needle takes a pass over the result. Past either bound the search would stall the gate, so it counts as an echo. */
const MOST_NEEDLES = 256;
const MOST_CHARACTERS = 2 ** 22;

/** Whether a lookup's result, or a part of it, repeats one of the call's untrusted arguments. */
export function echoes(call: Call, readResult: () => Json, { scope, content }: Evidence): boolean {
  const needles = new Map<string, Needle>();
  for (const [position, { name, content: commitment }] of call.decided.body.arguments.entries()) {
    if (!isUntrusted(call.inputs[position]?.label ?? call.label)) continue;
    const [sent, type] = [content.find(commitment), typeOfArgument(call, name)];
    if (sent === undefined || isUnread(scope, sent)) return true;
    for (const needle of listSpellings(sent, type).flatMap((spelling) => needlesIn(spelling, type))) {
      if (needles.set(`${needle.type.kind} ${needle.key}`, needle).size > MOST_NEEDLES) return true;
    }
  }
  if (needles.size === 0) return false;
  const result = readResult();
  if (needles.size * JSON.stringify(result).length > MOST_CHARACTERS) return true;
  return [...needles.values()].some(({ type, key }) => {
    content.meter?.study(result);
    return mentions(type, key, result);
  });
}
