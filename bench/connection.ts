import { once } from "node:events";
import { connect, type Socket } from "node:net";

const HEAD_END = "\r\n\r\n";

/** What Node's `fetch` adds to each request of the SDK. */
const FETCH_HEADERS = [
  "connection: keep-alive",
  "accept: */*",
  "accept-language: *",
  "sec-fetch-mode: cors",
  "user-agent: node",
  "accept-encoding: gzip, deflate",
].join("\r\n");

interface Waiter {
  resolve(body: string): void;
  reject(error: Error): void;
}

/**
 * One keep-alive HTTP/1.1 connection, for replies that state their length. The load shares two cores with the server
 * and its database, and `fetch` or `node:http` would spend more on a request than the server does.
 */
export class Connection {
  readonly #socket: Socket;
  readonly #headers: string;
  #received = "";
  #waiter: Waiter | undefined;

  static async open(url: string, key: string): Promise<Connection> {
    const { host, port } = new URL(url);
    const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
    await once(socket, "connect");
    return new Connection(socket, `host: ${host}\r\nauthorization: Bearer ${key}\r\ncontent-type: application/json`);
  }

  private constructor(socket: Socket, headers: string) {
    this.#socket = socket;
    this.#headers = headers;
    // One character a byte, so that lengths can be compared.
    socket.setEncoding("latin1").on("data", (chunk: string) => this.#receive(chunk));
    socket.on("error", (error) => this.#waiter?.reject(error));
    socket.on("close", () => this.#waiter?.reject(new Error("The server closed the connection.")));
  }

  get isClosed(): boolean {
    return this.#socket.destroyed;
  }

  /** The body of a reply with status 200. Any other reply is an error. With a key, the headers are those of the SDK. */
  post(path: string, body: string, idempotencyKey?: string): Promise<string> {
    const repeat = idempotencyKey === undefined ? "" : `\r\nidempotency-key: ${idempotencyKey}\r\n${FETCH_HEADERS}`;
    const length = `\r\ncontent-length: ${Buffer.byteLength(body)}`;
    return new Promise((resolve, reject) => {
      if (this.#socket.destroyed) return reject(new Error("The connection is closed."));
      this.#waiter = { resolve, reject };
      this.#socket.write(`POST ${path} HTTP/1.1\r\n${this.#headers}${repeat}${length}${HEAD_END}${body}`);
    });
  }

  async json<Reply>(path: string, body: unknown): Promise<Reply> {
    return JSON.parse(await this.post(path, JSON.stringify(body)));
  }

  close(): void {
    this.#socket.destroy();
  }

  #receive(chunk: string): void {
    const received = this.#received + chunk;
    const start = received.indexOf(HEAD_END) + HEAD_END.length;
    const length = Number(/content-length: (\d+)/i.exec(received)?.[1] ?? 0);
    const isWhole = start >= HEAD_END.length && received.length >= start + length;
    this.#received = isWhole ? "" : received;
    if (!isWhole) return;
    if (received.startsWith("HTTP/1.1 200")) this.#waiter?.resolve(received.slice(start));
    else this.#waiter?.reject(new Error(received));
  }
}
