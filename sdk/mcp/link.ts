import { randomUUID } from "node:crypto";
import type {
  Client,
  ElicitRequestParams,
  ElicitResult,
  LoggingLevel,
  LoggingMessageNotificationParams,
  ServerCapabilities,
} from "@modelcontextprotocol/client";
import { errorMessage } from "../../flow/wording.ts";
import { type Limits, Residence } from "../kernels/door.ts";
import { nameServer, type ServerAddress } from "./address.ts";
import { type Connecting, connectUpstream, isUnknownSession, type Upstream } from "./upstream.ts";
import { Watch } from "./watch.ts";

export const LISTS = ["tools", "resources", "prompts"] as const;
export type List = (typeof LISTS)[number];

/** Gets what a server says unasked. */
export interface Listener {
  changed(list: List): void;
  updated(link: Link, uri: string): void;
  logged(link: Link, message: LoggingMessageNotificationParams): void;
  asked(link: Link, question: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult>;
  completed(elicitationId: string): void;
}

interface Session extends Upstream {
  readonly watch: Watch;
  readonly requests: Set<Promise<unknown>>;
  isForgotten: boolean;
}

/** One server as a proxy holds it. It outlasts the server's process or session, and sets up the next as the last was. */
export class Link {
  readonly address: ServerAddress;
  readonly subscriptions = new Set<string>();
  capabilities: ServerCapabilities = {};
  instructions: string | undefined;
  readonly #connecting: Connecting;
  readonly #listener: Listener;
  readonly #residence: Residence<Session>;
  #level: LoggingLevel | undefined;
  #hasConnected = false;

  constructor(address: ServerAddress, connecting: Connecting, limits: Partial<Limits>, listener: Listener) {
    this.address = address;
    this.#connecting = connecting;
    this.#listener = listener;
    this.#residence = new Residence(randomUUID(), limits, () => this.#connect());
  }

  start(): Promise<void> {
    return this.#residence.use(() => undefined);
  }

  /** Counts one of the client's requests, and throws if the server cannot take it. */
  step(): Promise<void> {
    return this.#residence.use(() => this.#residence.step());
  }

  /** If the server has forgotten its session, `work` is done once more, in a new one. */
  ask<Result>(work: (client: Client, watch: Watch) => Promise<Result>, mayRenew = true): Promise<Result> {
    return this.#residence.use(async (session) => {
      const hasSession = session.client.transport?.sessionId !== undefined;
      const request = work(session.client, session.watch);
      session.requests.add(request);
      try {
        return await request;
      } catch (error) {
        if (!mayRenew || !hasSession || !isUnknownSession(error)) throw error;
        if (!session.isForgotten) {
          session.isForgotten = true;
          void this.#residence.vacate();
        }
        return this.ask(work, false);
      } finally {
        session.requests.delete(request);
      }
    });
  }

  async setLevel(level: LoggingLevel): Promise<void> {
    this.#level = level;
    await this.ask((client) => this.#sendLevel(client));
  }

  end(): Promise<void> {
    return this.#residence.end();
  }

  /** In the 2026 protocol each request carries the level instead. */
  async #sendLevel(client: Client): Promise<void> {
    if (this.#level && this.capabilities.logging && client.getProtocolEra() === "legacy") {
      await client.setLoggingLevel(this.#level);
    }
  }

  #listenTo(client: Client): void {
    const listener = this.#listener;
    for (const list of LISTS) {
      client.setNotificationHandler(`notifications/${list}/list_changed`, () => listener.changed(list));
    }
    client.setNotificationHandler("notifications/resources/updated", ({ params }) =>
      listener.updated(this, params.uri),
    );
    client.setNotificationHandler("notifications/message", ({ params }) => listener.logged(this, params));
    if (!this.#connecting.elicitation) return;
    client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) =>
      listener.asked(this, params, mcpReq.signal),
    );
    client.setNotificationHandler("notifications/elicitation/complete", ({ params }) =>
      listener.completed(params.elicitationId),
    );
  }

  async #connect(): Promise<Session> {
    const { log } = this.#connecting;
    const upstream = await connectUpstream(this.address, {
      ...this.#connecting,
      prepare: (client) => this.#listenTo(client),
      onMemory: (bytes) => {
        try {
          this.#residence.weigh(bytes);
        } catch (error) {
          log(errorMessage(error));
        }
      },
    });
    const { client } = upstream;
    this.capabilities = client.getServerCapabilities() ?? {};
    this.instructions = client.getInstructions() || undefined;
    const announceChanges = () => {
      for (const list of LISTS) if (this.capabilities[list]?.listChanged) this.#listener.changed(list);
    };
    const watch = new Watch(client, this.subscriptions, announceChanges);
    await Promise.all([watch.start(), this.#sendLevel(client)]).catch((error) =>
      log(`${nameServer(this.address)} may not report its changes: ${errorMessage(error)}`),
    );
    if (this.#hasConnected) announceChanges();
    this.#hasConnected = true;

    const session: Session = {
      client,
      watch,
      requests: new Set(),
      isForgotten: false,
      async close() {
        client.onclose = undefined;
        watch.stop();
        // Each of these must get its own 404, which shows that it has not run.
        if (session.isForgotten) await Promise.allSettled(session.requests);
        await upstream.close();
      },
    };
    client.onclose = () => void this.#residence.vacate();
    return session;
  }
}
