import type {
  CallToolRequestParams,
  CallToolResult,
  CompleteRequestParams,
  GetPromptRequestParams,
} from "@modelcontextprotocol/client";
import type { Carrier } from "./carrier.ts";
import type { Directory } from "./directory.ts";
import type { Flight } from "./flight.ts";
import type { Link } from "./link.ts";
import { concealNumbers, revealNumbers } from "./long-numbers.ts";
import type { Named } from "./names.ts";
import { recordResult } from "./record-result.ts";
import { COMPLETE, PROMPT, READ, SUBSCRIBE } from "./requests.ts";

export interface Parts {
  readonly directory: Directory;
  readonly carrier: Carrier;
  readonly flight: Flight;
}

const unlessEmpty = <Given extends object>(given: Given | undefined) =>
  given && Object.keys(given).length > 0 ? given : undefined;

export async function callTool({ directory, carrier, flight }: Parts, params: CallToolRequestParams) {
  const { server: link, own: name, definition } = await directory.findTool(params.name);
  const { readOnlyHint, idempotentHint } = definition?.annotations ?? {};
  // `callTool` copies the arguments that the definition marks into headers. Checking the output is left to the client.
  const toolDefinition = definition && { name, inputSchema: definition.inputSchema };
  const result = await carrier.carry<Record<string, unknown>, CallToolResult>(flight, {
    tool: params.name,
    input: revealNumbers(params.arguments ?? {}),
    link,
    isRepeatable: readOnlyHint === true || idempotentHint === true,
    send: (allowed, { client, _meta }) =>
      client.callTool(
        { name, arguments: params.arguments && concealNumbers(allowed), _meta },
        { ...flight.options, toolDefinition },
      ),
    record: (result) => ({ status: result.isError ? "error" : "ok", content: recordResult(revealNumbers(result)) }),
  });
  for (const part of result.content ?? []) if (part.type === "resource_link") directory.noteLink(link, part.uri);
  return { result, outputSchema: definition?.outputSchema };
}

/** A match ignores outer spaces, so they must not reach the server, where they could spell a secret. */
const tidy = (name: string): string => name.trim();

/** The gate allows a name in its type's normal form. What that form drops, such as `SECRET/..` in a URL, stays here. */
async function nameAt(link: Link, finding: Promise<Named<Link>>): Promise<string> {
  const { server, own } = await finding;
  if (server !== link) throw new Error("In its normal form, this name is another server's.");
  return own;
}

export async function readResource({ directory, carrier, flight }: Parts, given: string) {
  const uri = tidy(given);
  const { server: link } = await directory.findResource(uri);
  let own: string;
  const result = await carrier.carry(flight, {
    tool: READ,
    input: { uri },
    link,
    isRepeatable: true,
    async send(allowed, { client, _meta }) {
      own = await nameAt(link, directory.findResource(allowed.uri));
      return client.request({ method: READ, params: { uri: own, _meta } }, flight.options);
    },
  });
  const contents = result.contents.map((part) => (part.uri === own ? { ...part, uri } : part));
  return { ...result, contents };
}

export async function subscribe({ directory, carrier, flight }: Parts, given: string) {
  const uri = tidy(given);
  const { server: link } = await directory.findResource(uri);
  return carrier.carry(flight, {
    tool: SUBSCRIBE,
    input: { uri },
    link,
    isRepeatable: true,
    async send(allowed, { watch }) {
      await watch.add(await nameAt(link, directory.findResource(allowed.uri)));
      return {};
    },
  });
}

export async function getPrompt({ directory, carrier, flight }: Parts, params: GetPromptRequestParams) {
  const name = tidy(params.name);
  const { server: link } = await directory.findPrompt(name);
  const given = unlessEmpty(params.arguments);
  return carrier.carry(flight, {
    tool: PROMPT,
    input: { name, ...(given && { arguments: given }) },
    link,
    isRepeatable: true,
    async send(allowed, { client, _meta }) {
      const own = await nameAt(link, directory.findPrompt(allowed.name));
      const passed = allowed.arguments ?? (params.arguments && {});
      return client.request({ method: PROMPT, params: { name: own, arguments: passed, _meta } }, flight.options);
    },
  });
}

export async function complete(
  { directory, carrier, flight }: Parts,
  { ref, argument, context }: CompleteRequestParams,
) {
  const of = tidy(ref.type === "ref/prompt" ? ref.name : ref.uri);
  const find = (name: string) =>
    ref.type === "ref/prompt" ? directory.findPrompt(name) : directory.findResource(name);
  const { server: link } = await find(of);
  if (!link.capabilities.completions) return { completion: { values: [] } };
  const others = unlessEmpty(context?.arguments);
  return carrier.carry(flight, {
    tool: COMPLETE,
    input: { ref: of, argument: argument.name, value: argument.value, ...(others && { context: others }) },
    link,
    isRepeatable: true,
    async send(allowed, { client, _meta }) {
      const own = await nameAt(link, find(allowed.ref));
      const params = {
        ref: ref.type === "ref/prompt" ? { type: ref.type, name: own } : { type: ref.type, uri: own },
        argument: { name: allowed.argument, value: allowed.value },
        context: allowed.context && { arguments: allowed.context },
      };
      return client.complete({ ...params, _meta }, flight.options);
    },
  });
}
