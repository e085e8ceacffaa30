import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import JSON5 from "json5";
import { textOfFile } from "../../../flow/content/text.ts";
import { getField, isRecord, type Json, type JsonObject } from "../../../flow/json.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { errorMessage } from "../../../flow/wording.ts";
import type { ServerAddress, ServerFile } from "../address.ts";
import { readEntry } from "./read-entry.ts";
import { expandHome, findProjectFolder } from "./variables.ts";

const isEntry = (entry: Json) => ["command", "url"].some((member) => getField(entry, member) !== undefined);

/** As Claude and Cursor, VS Code, its settings and Zed hold them, or else with nothing around them. */
function findEntries(file: Json): JsonObject {
  const entries = [
    getField(file, "mcpServers"),
    getField(file, "servers"),
    getField(getField(file, "mcp"), "servers"),
    getField(file, "mcp.servers"),
    getField(file, "context_servers"),
    ...[getField(file, "mcp"), file].filter((bare) => isRecord(bare) && Object.values(bare).some(isEntry)),
  ].find(isRecord);
  if (!entries) throw new Refusal("invalid", 'It has no "mcpServers" object.');
  return entries;
}

const isSwitchedOff = (entry: Json) => getField(entry, "disabled") === true || getField(entry, "enabled") === false;

function listWords(entry: Json): string[] {
  const command = getField(entry, "command");
  return [typeof command === "string" ? command.split(/\s+/) : command, getField(entry, "args")].flat().map(String);
}

const isProxy = (words: readonly string[]) =>
  words.some((word, at) => /(?:^|[/\\])flowledger(?:\.js|@\S+)?$/.test(word) && words[at + 1] === "mcp");

function readServers(path: string): ServerAddress[] {
  const servers: ServerAddress[] = [];
  for (const [key, entry] of Object.entries(findEntries(JSON5.parse(textOfFile(readFileSync(path), "It"))))) {
    const words = listWords(entry);
    // A client's own file holds the entry that started this proxy, too.
    if (isSwitchedOff(entry) || (isProxy(words) && words.some((word) => word.startsWith("--config")))) continue;
    try {
      if (isProxy(words)) throw new Refusal("invalid", "It is a proxy already. Give the server's own command.");
      const name = key.replace(/[^A-Za-z0-9-]+/g, "_").replace(/^_|_$/g, "") || `server${servers.length + 1}`;
      if (servers.some((server) => server.name === name)) {
        throw new Refusal("invalid", `Another server is called ${name} too, once punctuation is left out.`);
      }
      servers.push({ ...readEntry(entry, findProjectFolder(path)), name });
    } catch (cause) {
      throw new Refusal("invalid", `The server "${key}": ${errorMessage(cause)}`, { cause });
    }
  }
  if (servers.length === 0) throw new Refusal("invalid", "It has no server that is switched on.");
  return servers;
}

/** An MCP client's file of servers. It may have comments and trailing commas. */
export function readConfig(given: string): ServerFile {
  const path = resolve(expandHome(given));
  try {
    return { path, servers: readServers(path) };
  } catch (cause) {
    const why = errorMessage(cause).replace(/^JSON5: /, "It is not JSON: ");
    throw new Refusal("invalid", `${given}: ${why}`, { cause });
  }
}
