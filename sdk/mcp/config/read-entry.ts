import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { textOfFile } from "../../../flow/content/text.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Launch } from "../../kernels/child-server.ts";
import type { RemoteServer, ServerAddress } from "../address.ts";
import { expandHome, expandVariables, listEditorVariables, type Variables } from "./variables.ts";

/** People leave the quotes off a port or a flag. */
const scalar = z.union([z.string(), z.number(), z.boolean()], "Expected text").transform(String);
const text = z.string().nullish();
const names = z.array(z.string()).nullish();
const variables = z.record(z.string(), scalar.nullable()).nullish();

/** What the common clients write. Their other members, such as `autoApprove`, are the client's own business. */
const entrySchema = z.object({
  type: text,
  transport: text.catch(undefined),
  command: z.union([z.string(), z.array(scalar)], "Expected text").nullish(),
  args: z.array(scalar).nullish(),
  env: variables,
  environment: variables,
  envFile: text,
  cwd: text,
  url: text,
  serverUrl: text,
  httpUrl: text,
  headers: z.record(z.string(), scalar).nullish(),
  oauth: z
    .object({
      clientId: text,
      clientSecret: text,
      callbackPort: z.int().min(1).max(65_535).optional(),
      scopes: z.union([z.string(), z.array(z.string())]).optional(),
    })
    .or(z.boolean().transform(() => undefined))
    .nullish(),
  includeTools: names,
  excludeTools: names,
  disabledTools: names,
});
type Entry = z.infer<typeof entrySchema>;

const mapValues = <From, To>(record: Readonly<Record<string, From>>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));

/** Cursor takes a whole command line as the command. */
function splitCommand(command: string, cwd: string): string[] {
  if (existsSync(resolve(cwd, expandHome(command)))) return [command];
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function readLocal(entry: Entry, command: string | string[], project: string, known: Variables): Launch {
  const locate = (path: string) => resolve(project, expandHome(expandVariables(path, known)));
  const envFile = entry.envFile && locate(entry.envFile);
  const env = {
    ...(envFile ? (parseEnv(textOfFile(readFileSync(envFile), envFile)) as Record<string, string>) : {}),
    ...mapValues(entry.env ?? entry.environment ?? {}, (value) => value && expandVariables(value, known)),
  };
  const cwd = entry.cwd ? locate(entry.cwd) : undefined;
  if (cwd && !existsSync(cwd)) throw new Refusal("invalid", `Its folder ${cwd} does not exist.`);
  const words = typeof command === "string" ? splitCommand(command.trim(), cwd ?? ".") : command;
  const [program = "", ...args] = [...words, ...(entry.args ?? [])].map((word) =>
    expandVariables(word, { ...known, ...env }),
  );
  return { command: [expandHome(program), ...args], env, cwd };
}

function readRemote({ type, transport, headers, oauth }: Entry, written: string, known: Variables): RemoteServer {
  const expand = (value: string | null | undefined) => (value ? expandVariables(value, known) : undefined);
  const url = expandVariables(written, known).trim();
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) throw new Refusal("invalid", "Its URL is not http or https.");
  return {
    url,
    headers: mapValues(headers ?? {}, (value) => expandVariables(value, known)),
    isSse: (type ?? transport)?.toLowerCase() === "sse",
    oauth: oauth
      ? {
          clientId: expand(oauth.clientId),
          clientSecret: expand(oauth.clientSecret),
          callbackPort: oauth.callbackPort,
          scope: [oauth.scopes ?? []].flat().join(" ") || undefined,
        }
      : undefined,
  };
}

/** One server of a client's file. `project` is the folder that relative paths start from. */
export function readEntry(written: unknown, project: string): ServerAddress {
  const { data: entry, error } = entrySchema.safeParse(written);
  if (error) {
    const faults = error.issues.map(({ path, message }) =>
      [...(path.length ? [path.join(".")] : []), message].join(": "),
    );
    throw new Refusal("invalid", `${faults.join(". ")}.`);
  }
  const known = { ...process.env, ...listEditorVariables(project) };
  const tools = {
    includeTools: entry.includeTools ?? undefined,
    excludeTools: [...(entry.excludeTools ?? []), ...(entry.disabledTools ?? [])],
  };
  const url = entry.httpUrl || entry.url || entry.serverUrl;
  if (url && entry.command) throw new Refusal("invalid", 'It has both a "command" and a "url".');
  if (url) return { ...readRemote(entry, url, known), ...tools };
  if (entry.command) return { ...readLocal(entry, entry.command, project, known), ...tools };
  throw new Refusal("invalid", 'It has neither a "command" nor a "url".');
}
