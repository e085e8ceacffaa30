import { Duplex, type Readable, type Writable } from "node:stream";
import type { FetchLike } from "@modelcontextprotocol/client";
import type { Transport } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { Refusal } from "../../flow/refusal.ts";
import { markNumbers, unmarkNumbers } from "./long-numbers.ts";

/** The library's own limits, 4 and 10 MiB, would refuse a picture that other clients and servers take. */
export const LARGEST_MESSAGE_BYTES = 128 * 1024 ** 2;

/** Changes each message of a stream, which has one in a line, or in a line of server-sent events. */
function changeLines(change: (message: string) => string): TransformStream<Uint8Array, Uint8Array> {
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  const changeLine = (line: string) => (line.startsWith("data:") ? `data:${change(line.slice(5))}` : change(line));
  let begun = "";
  return new TransformStream({
    transform(bytes, stream) {
      const lines = decoder.decode(bytes, { stream: true }).split("\n");
      lines[0] = begun + lines[0];
      begun = lines.pop() ?? "";
      if (begun.length > LARGEST_MESSAGE_BYTES) throw new Refusal("limit", "A message is larger than 128 MiB.");
      for (const line of lines) stream.enqueue(encoder.encode(`${changeLine(line)}\n`));
    },
    flush: (stream) => stream.enqueue(encoder.encode(changeLine(begun))),
  });
}

const changeStream = (change: (message: string) => string) => Duplex.fromWeb(changeLines(change) as never);

/** Despite its name, the library's class is lines of JSON-RPC over any two streams. */
export function openLines(from: Readable, to: Writable): Transport {
  const [incoming, outgoing] = [changeStream(markNumbers), changeStream(unmarkNumbers)];
  from.on("error", (error) => incoming.destroy(error)).pipe(incoming);
  outgoing.pipe(
    to.on("error", () => undefined),
    { end: false },
  );
  return new StdioServerTransport(incoming, outgoing, { maxBufferSize: LARGEST_MESSAGE_BYTES });
}

const withBody = ({ status, statusText, headers }: Response, body: BodyInit) =>
  new Response(body, { status, statusText, headers });

/** The proxy's own answer to a client over HTTP. */
export const unmarkResponse = (response: Response): Response =>
  response.body ? withBody(response, response.body.pipeThrough(changeLines(unmarkNumbers))) : response;

/** For the proxy's requests to a server. An argument may also stand in a header. */
export function keepNumbers(send: FetchLike): FetchLike {
  return async (url, init) => {
    const headers = new Headers(
      [...new Headers(init?.headers)].map(([name, value]): [string, string] => [name, unmarkNumbers(value)]),
    );
    const body = typeof init?.body === "string" ? unmarkNumbers(init.body) : init?.body;
    const response = await send(url, { ...init, headers, body });
    if (response.status !== 200 || !response.body) return response;
    const isStream = response.headers.get("content-type")?.includes("text/event-stream");
    return withBody(
      response,
      isStream ? response.body.pipeThrough(changeLines(markNumbers)) : markNumbers(await response.text()),
    );
  };
}
