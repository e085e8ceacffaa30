import type { Client, McpSubscription } from "@modelcontextprotocol/client";

const RETRY_MS = 2000;
const LONGEST_RETRY_MS = 60_000;

/**
 * Has one connection report changes. The older protocol sends those of lists unasked, and takes a request for each
 * resource. That of 2026 sends all on one stream, which is opened again when it breaks.
 */
export class Watch {
  readonly #client: Client;
  readonly #uris: Set<string>;
  readonly #onMissed: () => void;
  #stream: McpSubscription | undefined;
  #retry: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(client: Client, uris: Set<string>, onMissed: () => void) {
    this.#client = client;
    this.#uris = uris;
    this.#onMissed = onMissed;
  }

  get #isStreamed(): boolean {
    return this.#client.getProtocolEra() === "modern";
  }

  async start(): Promise<void> {
    if (this.#isStreamed) return this.#listen();
    for (const uri of this.#uris) await this.#client.subscribeResource({ uri });
  }

  async add(uri: string): Promise<void> {
    if (!this.#isStreamed) await this.#client.subscribeResource({ uri });
    this.#uris.add(uri);
    if (this.#isStreamed) await this.#listen();
  }

  async remove(uri: string): Promise<void> {
    if (!this.#uris.delete(uri)) return;
    await (this.#isStreamed ? this.#listen() : this.#client.unsubscribeResource({ uri }));
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#retry);
  }

  async #listen(): Promise<void> {
    const { tools, resources, prompts } = this.#client.getServerCapabilities() ?? {};
    const filter = {
      ...(tools?.listChanged && { toolsListChanged: true }),
      ...(resources?.listChanged && { resourcesListChanged: true }),
      ...(prompts?.listChanged && { promptsListChanged: true }),
      ...(this.#uris.size > 0 && { resourceSubscriptions: [...this.#uris] }),
    };
    const stream = Object.keys(filter).length > 0 ? await this.#client.listen(filter) : undefined;
    const replaced = this.#stream;
    this.#stream = stream;
    await replaced?.close();
    if (!stream || Object.keys(stream.honoredFilter).length === 0) return;
    void stream.closed.then(() => this.#stream === stream && this.#listenAgain(RETRY_MS));
  }

  #listenAgain(afterMs: number): void {
    if (this.#isStopped) return;
    const again = () => this.#listenAgain(Math.min(afterMs * 2, LONGEST_RETRY_MS));
    this.#retry = setTimeout(() => void this.#listen().then(this.#onMissed, again), afterMs).unref();
  }
}
