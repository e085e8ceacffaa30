import { randomUUID } from "node:crypto";
import {
  type CallToolResult,
  type ClientCapabilities,
  ProtocolError,
  Server,
  type ServerCapabilities,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { errorMessage } from "../../flow/wording.ts";
import { Context } from "../calls/context.ts";
import { type CallOptions, openRun, resolveSettings, type Settings } from "../calls/options.ts";
import type { Run } from "../client/run.ts";
import type { Limits } from "../kernels/door.ts";
import { listServers, type Servers } from "./address.ts";
import { Carrier, Withheld } from "./carrier.ts";
import { Directory } from "./directory.ts";
import { callTool, complete, getPrompt, type Parts, readResource, subscribe } from "./errands.ts";
import { Intake, SERVER_WORDS } from "./intake.ts";
import { LISTS, Link } from "./link.ts";
import type { Person } from "./oauth/sign-in.ts";
import { Relay } from "./relay.ts";

export interface ProxyOptions extends CallOptions, Pick<Person, "showPage"> {
  readonly server: Servers;
  readonly version: string;
  readonly conversation?: string | undefined;
  readonly limits?: Partial<Limits> | undefined;
  /** What the client can ask of its user. The servers are told the same, and act as they would without the proxy. */
  readonly elicitation?: ClientCapabilities["elicitation"];
}

type Request = ServerContext["mcpReq"];

const failure = (text: string): CallToolResult => ({ content: [{ type: "text", text }], isError: true });

function joinCapabilities(links: readonly Link[]): ServerCapabilities {
  const offers = (test: (capabilities: ServerCapabilities) => unknown) => links.some((link) => test(link.capabilities));
  const joined: ServerCapabilities = {};
  for (const list of LISTS) if (offers((offered) => offered[list])) joined[list] = { listChanged: true };
  for (const name of ["logging", "completions"] as const) if (offers((offered) => offered[name])) joined[name] = {};
  if (offers(({ resources }) => resources?.subscribe)) joined.resources = { listChanged: true, subscribe: true };
  return joined;
}

/** MCP servers behind the gate, as one server, for one client and one run. */
export class McpProxy {
  readonly #settings: Settings<ProxyOptions>;
  readonly #context: Context;
  readonly #intake: Intake;
  readonly #relay: Relay;
  readonly #links: readonly Link[];
  readonly #directory: Directory;
  readonly #carrier: Carrier;
  #run: Run | undefined;

  static async open(options: ProxyOptions): Promise<McpProxy> {
    const proxy = new McpProxy(resolveSettings(options));
    // No server is started for a gate that refuses the key.
    await proxy.#intake.admit(SERVER_WORDS, []);
    return proxy;
  }

  private constructor(settings: Settings<ProxyOptions>) {
    const { server, conversation = randomUUID(), limits = {} } = settings;
    this.#settings = settings;
    this.#context = new Context(async () => {
      this.#run = await openRun(settings, { conversation });
      return this.#run;
    });
    this.#intake = new Intake(settings, this.#context);
    this.#relay = new Relay(this.#intake, (link, uri) => this.#directory.nameResource(link, uri));
    this.#links = listServers(server).map((address) => new Link(address, settings, limits, this.#relay));
    this.#directory = new Directory(this.#links, this.#intake);
    this.#carrier = new Carrier(settings, this.#context);
  }

  /**
   * Starts the servers. All must start, or one could take over the names, and so the rules, of one that is missing.
   * Their tools' descriptions enter at once, since a client may remember them and never ask.
   */
  async describe(): Promise<(serving?: { readonly era: string }) => Server> {
    await Promise.all(this.#links.map((link) => link.start()));
    await this.#directory.listTools();
    const said = await this.#intake.admit(
      SERVER_WORDS,
      this.#links.flatMap(({ instructions }) => instructions ?? []),
    );
    return (serving) => this.#serve(said.join("\n\n") || undefined, serving?.era === "modern");
  }

  /** For a client of the 2026 protocol, whose subscriptions the library answers itself. Gives those that are allowed. */
  async subscribe(uris: readonly string[]): Promise<string[]> {
    const allowed: string[] = [];
    for (const uri of uris) {
      const request = { method: "subscriptions/listen", signal: new AbortController().signal, requestState() {} };
      await this.#fly(request as Request, (parts) => subscribe(parts, uri)).then(
        () => allowed.push(uri),
        () => undefined,
      );
    }
    return allowed;
  }

  /** A conversation's run stays open for the next process. */
  async close(): Promise<void> {
    const landed = this.#relay.cancelAll();
    await this.#endServers();
    await landed;
    if (this.#settings.conversation !== undefined) return;
    await this.#run?.close().catch((error) => this.#settings.log(`The run was not closed: ${errorMessage(error)}`));
  }

  #serve(instructions: string | undefined, isModern: boolean): Server {
    const directory = this.#directory;
    const capabilities = joinCapabilities(this.#links);
    const server = new Server({ name: "flowledger", version: this.#settings.version }, { capabilities, instructions });
    this.#relay.client = { server, isModern };

    if (capabilities.tools) {
      server.setRequestHandler("tools/list", async () => ({ tools: await directory.listTools() }));
      server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
        this.#fly(mcpReq, (parts) =>
          callTool(parts, params).then(
            ({ result, outputSchema }) => server.projectCallToolResult(result, outputSchema),
            (error) => this.#explain(error),
          ),
        ),
      );
    }
    if (capabilities.resources) {
      server.setRequestHandler("resources/list", async () => ({ resources: await directory.listResources() }));
      server.setRequestHandler("resources/templates/list", async () => ({
        resourceTemplates: await directory.listTemplates(),
      }));
      server.setRequestHandler("resources/read", ({ params }, { mcpReq }) =>
        this.#fly(mcpReq, (parts) => readResource(parts, params.uri)),
      );
    }
    if (capabilities.resources?.subscribe) {
      server.setRequestHandler("resources/subscribe", async ({ params }, { mcpReq }) => {
        await this.#fly(mcpReq, (parts) => subscribe(parts, params.uri));
        return {};
      });
      server.setRequestHandler("resources/unsubscribe", async ({ params }) => {
        const { server: link, own } = await directory.findResource(params.uri);
        await link.ask((_, watch) => watch.remove(own)).catch((error) => this.#intake.refuse("mcp.resource", error));
        return {};
      });
    }
    if (capabilities.prompts) {
      server.setRequestHandler("prompts/list", async () => ({ prompts: await directory.listPrompts() }));
      server.setRequestHandler("prompts/get", ({ params }, { mcpReq }) =>
        this.#fly(mcpReq, (parts) => getPrompt(parts, params)),
      );
    }
    if (capabilities.completions) {
      server.setRequestHandler(
        "completion/complete",
        ({ params }, { mcpReq }) =>
          this.#fly(mcpReq, (parts) => complete(parts, params)) as ReturnType<typeof complete>,
      );
    }
    if (capabilities.logging) {
      server.setRequestHandler("logging/setLevel", async ({ params: { level } }) => {
        this.#carrier.level = level;
        await Promise.allSettled(this.#links.map((link) => link.setLevel(level)));
        return {};
      });
    }
    return server;
  }

  async #fly<Result>(request: Request, work: (parts: Parts) => Promise<Result>) {
    return this.#relay.fly(request, (flight) => work({ directory: this.#directory, carrier: this.#carrier, flight }));
  }

  /** A block comes back as the tool's error, which clients show to the model. A server's own error stays what it was. */
  async #explain(error: unknown): Promise<CallToolResult> {
    if (error instanceof ProtocolError) throw error;
    // The console may have closed the run.
    if ((await this.#run?.state().catch(() => undefined))?.closed) await this.#endServers();
    if (error instanceof Withheld) return failure(error.message);
    this.#settings.log(errorMessage(error));
    return failure("The server is not available.");
  }

  async #endServers(): Promise<void> {
    await Promise.all(this.#links.map((link) => link.end()));
  }
}
