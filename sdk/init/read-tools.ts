import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { FlexibleSchema } from "ai";
import { computePin } from "../../flow/content/pin.ts";
import { textOfFile } from "../../flow/content/text.ts";
import type { Json } from "../../flow/json.ts";
import { Refusal } from "../../flow/refusal.ts";
import { errorMessage } from "../../flow/wording.ts";
import { toContent } from "../client/content.ts";
import type { Servers } from "../mcp/address.ts";
import { surveyServers } from "../mcp/survey.ts";
import { shapesOfSchemas, type ToolShape } from "./tool-shape.ts";

async function schemasOfModule(path: string): Promise<Json> {
  const exported = await import(pathToFileURL(resolve(path)).href);
  const tools: Record<string, { inputSchema?: FlexibleSchema }> = exported.tools ?? exported.default ?? exported;
  if (Array.isArray(tools)) return toContent(tools);
  const schemas = Object.entries(tools).map(async ([name, tool]) => {
    if (!tool?.inputSchema) throw new Error(`"${name}" has no inputSchema. Export tools of the AI SDK as "tools".`);
    const { asSchema } = await import("ai");
    return { name, inputSchema: await asSchema(tool.inputSchema).jsonSchema };
  });
  return toContent(await Promise.all(schemas));
}

/** A JSON file of tool schemas, or a module of the AI SDK's tools, which is run to read them. */
export async function toolsOfFile(path: string): Promise<ToolShape[]> {
  const text = textOfFile(await readFile(path), path);
  try {
    return shapesOfSchemas(/\.[cm]?[jt]s$/i.test(path) ? await schemasOfModule(path) : JSON.parse(text));
  } catch (cause) {
    const what = cause instanceof SyntaxError ? "It does not parse: " : "";
    throw new Refusal("invalid", `${path}: ${what}${errorMessage(cause)}`, { cause });
  }
}

export async function describeServers(servers: Servers, version: string) {
  const log = (line: string) => console.error(`flowledger: ${line}`);
  const { tools, said, capabilities } = await surveyServers(servers, { version, log });
  const digests = [...new Set(said.map((words) => computePin(toContent(words))))];
  return { tools: shapesOfSchemas(toContent(tools)), digests, capabilities };
}
