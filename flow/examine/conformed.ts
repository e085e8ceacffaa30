import type { Argument } from "../events/call.ts";
import type { Json } from "../json.ts";
import type { Tool } from "../policy/policy.ts";
import { conform } from "../types/conform.ts";
import type { Evidence } from "./trusted-set.ts";
import { isUnread, toleratesUnread } from "./unread.ts";

/** The arguments that are declared and have their type, in the exact form that the tool is to run with. */
export function conformed(tool: Tool, passed: readonly Argument[], { scope, content }: Evidence): Map<string, Json> {
  const values = new Map<string, Json>();
  for (const argument of passed) {
    const parameter = argument.name === null ? undefined : tool.parameters.get(argument.name);
    const value = parameter && conform(parameter.type, content.get(argument.content));
    if (!parameter || value === undefined) continue;
    // By handle, the tool would get the stand-in itself.
    if (isUnread(scope, value) && (argument.value !== undefined || !toleratesUnread(parameter.type, value))) continue;
    values.set(parameter.name, value);
  }
  return values;
}
