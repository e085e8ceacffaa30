import type { Client } from "@modelcontextprotocol/client";
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { errorMessage } from "../../flow/wording.ts";
import { Blocked } from "../calls/blocked.ts";
import { Context } from "../calls/context.ts";
import { type CallOptions, openRun, resolveSettings, type Settings } from "../calls/options.ts";
import { screen } from "../calls/pre-filter.ts";
import { toContent } from "../client/content.ts";
import type { Run } from "../client/run.ts";
import { endResidentsIfClosed, type Limits, Residence } from "../kernels/door.ts";
import { callTool, failure, UPSTREAM_TIMEOUT_MS } from "./call-tool.ts";
import { claimedLabel } from "./claimed-label.ts";
import { connectUpstream, readDescriptions, type ServerAddress, type Upstream } from "./upstream.ts";

export interface ProxyOptions extends CallOptions {
  readonly server: ServerAddress;
  readonly version: string;
  readonly conversation?: string | undefined;
  readonly limits?: Partial<Limits> | undefined;
}

const LISTINGS = [
  { capability: "tools", method: "tools/list", member: "tools", source: "tool.description" },
  { capability: "resources", method: "resources/list", member: "resources", source: "mcp.resource" },
  { capability: "resources", method: "resources/templates/list", member: "resourceTemplates", source: "mcp.resource" },
  { capability: "prompts", method: "prompts/list", member: "prompts", source: "mcp.prompt" },
] as const;

const CHANGES = ["tools", "resources", "prompts"] as const;

/** One MCP server behind the gate, for one client and one run. Nothing of the server's passes before the run has it. */
export class McpProxy {
  readonly #settings: Settings<ProxyOptions>;
  readonly #run: Run;
  readonly #context: Context;
  readonly #upstream: Residence<Upstream>;
  #downstream: Server | undefined;

  static async open(options: ProxyOptions): Promise<McpProxy> {
    const settings = resolveSettings(options);
    return new McpProxy(settings, await openRun(settings, { conversation: options.conversation }));
  }

  private constructor(settings: Settings<ProxyOptions>, run: Run) {
    this.#settings = settings;
    this.#run = run;
    this.#context = new Context(async () => run);
    this.#upstream = new Residence(run.id, settings.limits ?? {}, () => this.#connect());
  }

  /** Starts the server. Its tools' descriptions enter at once, since a client may remember them and never ask. */
  async describe(): Promise<() => Server> {
    const { offered, tools, instructions } = await this.#upstream.use(async (upstream) => ({
      offered: upstream.client.getServerCapabilities() ?? {},
      ...(await readDescriptions(upstream)),
    }));
    await this.#admit("tool.description", tools);
    const [passed] = await this.#admit("tool.description", instructions ? [instructions] : []);
    return () => this.#serve(new Set(CHANGES.filter((name) => offered[name])), passed);
  }

  /** A conversation's run stays open for the next process. */
  async close(): Promise<void> {
    await this.#upstream.end();
    if (this.#settings.conversation !== undefined) return;
    await this.#run.close().catch((error) => this.#settings.log(`The run was not closed: ${errorMessage(error)}`));
  }

  async #connect(): Promise<Upstream> {
    const { server, version, log } = this.#settings;
    const upstream = await connectUpstream(server, version, (bytes) => {
      try {
        this.#upstream.weigh(bytes);
      } catch (error) {
        log(errorMessage(error));
      }
    });
    const { client } = upstream;
    for (const name of CHANGES) {
      const method = `notifications/${name}/list_changed` as const;
      client.setNotificationHandler(method, () => this.#downstream?.notification({ method }).catch(() => undefined));
    }
    client.onclose = () => void this.#upstream.vacate();
    return {
      client,
      close() {
        client.onclose = undefined;
        return upstream.close();
      },
    };
  }

  #serve(offered: ReadonlySet<(typeof CHANGES)[number]>, instructions: string | undefined): Server {
    const capabilities = Object.fromEntries([...offered].map((name) => [name, { listChanged: true }]));
    const server = new Server({ name: "flowledger", version: this.#settings.version }, { capabilities, instructions });
    for (const { capability, method, member, source } of LISTINGS) {
      if (!offered.has(capability)) continue;
      server.setRequestHandler(method, async ({ params }) => {
        const page = await this.#ask(source, (client) =>
          client.request({ method, params: { cursor: params?.cursor } }),
        );
        return {
          [member]: await this.#admit(source, page[member] as unknown[]),
          nextCursor: page.nextCursor,
        } as typeof page;
      });
    }
    if (offered.has("tools")) {
      server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
        const parts = { settings: this.#settings, context: this.#context };
        const result = await this.#step((client) => callTool({ ...parts, client }, params, mcpReq.signal)).catch(
          (error) => {
            this.#settings.log(errorMessage(error));
            return failure("The server is not available.");
          },
        );
        if (result.isError) await endResidentsIfClosed(this.#run);
        return result;
      });
    }
    if (offered.has("resources")) {
      server.setRequestHandler("resources/read", ({ method, params: { uri } }, { mcpReq: { signal } }) =>
        this.#fetch("mcp.resource", (client) =>
          client.request({ method, params: { uri } }, { signal, timeout: UPSTREAM_TIMEOUT_MS }),
        ),
      );
    }
    if (offered.has("prompts")) {
      server.setRequestHandler("prompts/get", ({ method, params: { name, arguments: given } }) =>
        this.#fetch("mcp.prompt", (client) => client.request({ method, params: { name, arguments: given } })),
      );
    }
    this.#downstream = server;
    return server;
  }

  #step<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    return this.#upstream.use(({ client }) => {
      this.#upstream.step();
      return work(client);
    });
  }

  /** A server's error is its text too. */
  async #ask<Result>(source: string, work: (client: Client) => Promise<Result>): Promise<Result> {
    try {
      return await this.#step(work);
    } catch (error) {
      const [message = new Blocked("dropped").message] = await this.#admit(source, [errorMessage(error)]);
      const { code } = error as { code?: unknown };
      throw new ProtocolError(typeof code === "number" ? code : ProtocolErrorCode.InternalError, message);
    }
  }

  async #fetch<Result>(source: string, work: (client: Client) => Promise<Result>): Promise<Result> {
    const [result] = await this.#admit(source, [await this.#ask(source, work)]);
    if (result === undefined) throw new Blocked("dropped");
    return result;
  }

  /** Enters each item in the run, and gives those that the pre-filter passes. */
  async #admit<Item>(source: string, items: readonly Item[]): Promise<Item[]> {
    const passed: Item[] = [];
    for (const item of items) {
      const content = toContent(item);
      const screening = await screen(this.#settings.preFilter, content);
      this.#context.add([{ source, content, stricter: claimedLabel(content), screening, ifUnseen: true }]);
      if (!screening?.dropped) passed.push(item);
    }
    return this.#context.level(() => passed);
  }
}
