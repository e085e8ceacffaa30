import {
  type ElicitRequestParams,
  type ElicitResult,
  type InputRequiredResult,
  type LoggingMessageNotificationParams,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { Flight } from "./flight.ts";
import type { Intake } from "./intake.ts";
import type { Link, List, Listener } from "./link.ts";

/** Passes on what servers say unasked, and keeps the requests in flight that it may belong to. */
export class Relay implements Listener {
  /** The client's side, once it is there. */
  client: { readonly server: Server; readonly isModern: boolean } | undefined;
  readonly #intake: Intake;
  readonly #nameResource: (link: Link, uri: string) => string;
  readonly #flights = new Map<string, Flight>();

  constructor(intake: Intake, nameResource: (link: Link, uri: string) => string) {
    this.#intake = intake;
    this.#nameResource = nameResource;
  }

  /** Starts a request's flight, or with the answer to a question, goes on with the one that asked it. */
  fly<Result>(
    request: ServerContext["mcpReq"],
    work: (flight: Flight) => Promise<Result>,
  ): Promise<Result | InputRequiredResult> {
    const state = request.requestState();
    const flight = state === undefined ? new Flight(request, this.#intake, work) : this.#flights.get(String(state));
    if (flight?.method !== request.method) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "The request that asked this question has ended.");
    }
    const forget = () => this.#flights.delete(flight.id);
    this.#flights.set(flight.id, flight);
    flight.done.then(forget, forget);
    return flight.follow(request);
  }

  /** Lets outcomes be reported before the run is closed. */
  async cancelAll(): Promise<void> {
    const flights = [...this.#flights.values()];
    for (const flight of flights) flight.cancel();
    await Promise.allSettled(flights.map(({ done }) => done));
  }

  changed(list: List): void {
    this.#notify((server) => server.notification({ method: `notifications/${list}/list_changed` }));
  }

  updated(link: Link, own: string): void {
    const uri = this.#nameResource(link, own);
    this.#notify(async (server) => {
      // It may name a part of what was subscribed to, which is then the server's text.
      if (link.subscriptions.has(own) || (await this.#intake.passes("notifications/resources/updated", { uri }))) {
        await server.sendResourceUpdated({ uri });
      }
    });
  }

  logged(link: Link, { level, data, logger }: LoggingMessageNotificationParams): void {
    const message = { level, data, logger };
    const flight = this.#findFlight(link);
    if (flight) flight.log(message);
    else if (!this.client?.isModern) {
      this.#notify(async (server) => {
        if (await this.#intake.passes("notifications/message", message)) await server.sendLoggingMessage(message);
      });
    }
  }

  /** Only within an allowed request, or a server could get answers while the system is stopped. */
  async asked(link: Link, question: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult> {
    const flight = this.#findFlight(link);
    if (!flight) throw new ProtocolError(ProtocolErrorCode.InvalidRequest, "Ask only while you answer a request.");
    return flight.ask(question, signal);
  }

  completed(elicitationId: string): void {
    const [method, params] = ["notifications/elicitation/complete", { elicitationId }] as const;
    this.#notify(async (server) => {
      if (await this.#intake.passes(method, params)) await server.notification({ method, params });
    });
  }

  /** Over stdio nothing says which request a message belongs to. All are one client's, so any will do. */
  #findFlight(link: Link): Flight | undefined {
    return [...this.#flights.values()].findLast((flight) => flight.link === link && !flight.signal.aborted);
  }

  #notify(send: (server: Server) => Promise<void>): void {
    if (this.client) send(this.client.server).catch(() => undefined);
  }
}
