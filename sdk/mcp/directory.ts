import { type Client, ProtocolError, ProtocolErrorCode, type Tool, UriTemplate } from "@modelcontextprotocol/client";
import { offersTool } from "./address.ts";
import { type Intake, SERVER_WORDS } from "./intake.ts";
import type { Link, List } from "./link.ts";
import { type Named, Names, prefixName, prefixUri } from "./names.ts";
import { isRequestName } from "./requests.ts";
import { findProtocolError } from "./upstream.ts";

/** The library walks the pages. A client's cursor never goes on, since it could hold anything. */
const FRESH = { cacheMode: "bypass" } as const;

interface Listing<Item> {
  readonly list: List;
  readonly source: string;
  readonly key: keyof Item;
  readonly names: Names<Link>;
  fetch(client: Client, link: Link): Promise<Item[]>;
}

/** A server with resources need not have templates, nor the other way round. */
function orNone(error: unknown): [] {
  if (findProtocolError(error)?.code === ProtocolErrorCode.MethodNotFound) return [];
  throw error;
}

/** A template that does not parse fits nothing. */
function fits(template: string, uri: string): boolean {
  try {
    return new UriTemplate(template).match(uri) !== null;
  } catch {
    return false;
  }
}

const findScheme = (uri: string) => uri.split(":", 1)[0];

/** What all of a proxy's servers offer, as one server, and which of them each request is for. */
export class Directory {
  readonly #links: readonly Link[];
  readonly #intake: Intake;
  readonly #tools: Names<Link>;
  readonly #prompts: Names<Link>;
  readonly #resources: Names<Link>;
  readonly #templates: Names<Link>;
  readonly #definitions = new Map<string, Tool>();
  /** Resources that a result linked to, which need not be listed. */
  readonly #linked = new Map<string, Link>();

  constructor(links: readonly Link[], intake: Intake) {
    this.#links = links;
    this.#intake = intake;
    this.#tools = new Names(links, prefixName);
    this.#prompts = new Names(links, prefixName);
    this.#resources = new Names(links, prefixUri);
    this.#templates = new Names(links, prefixUri);
  }

  async listTools(): Promise<Tool[]> {
    const tools = await this.#list<Tool>({
      list: "tools",
      source: SERVER_WORDS,
      key: "name",
      names: this.#tools,
      fetch: async (client, { address }) =>
        (await client.listTools(undefined, FRESH)).tools.filter(({ name }) => offersTool(address, name)),
    });
    for (const tool of tools) this.#definitions.set(tool.name, tool);
    return tools;
  }

  listPrompts() {
    const fetch = (client: Client) => client.listPrompts(undefined, FRESH).then(({ prompts }) => prompts, orNone);
    return this.#list({ list: "prompts", source: "mcp.prompt", key: "name", names: this.#prompts, fetch });
  }

  listResources() {
    const fetch = (client: Client) => client.listResources(undefined, FRESH).then(({ resources }) => resources, orNone);
    return this.#list({ list: "resources", source: "mcp.resource", key: "uri", names: this.#resources, fetch });
  }

  listTemplates() {
    const fetch = (client: Client) =>
      client.listResourceTemplates(undefined, FRESH).then(({ resourceTemplates }) => resourceTemplates, orNone);
    return this.#list({ list: "resources", source: "mcp.resource", key: "uriTemplate", names: this.#templates, fetch });
  }

  async findTool(name: string): Promise<Named<Link> & { readonly definition: Tool | undefined }> {
    if (!this.#tools.find(name)) await this.listTools();
    const found = this.#tools.find(name) ?? (isRequestName(name) ? undefined : this.#findOnly("tools", name));
    if (!found || !offersTool(found.server.address, found.own)) throw this.#missing("tool");
    return { ...found, definition: this.#definitions.get(name) };
  }

  /** A client may remember a name and never list, and the gate can match it only once the run has the listing. */
  async findPrompt(name: string): Promise<Named<Link>> {
    if (!this.#prompts.find(name)) await this.listPrompts();
    const found = this.#prompts.find(name) ?? this.#findOnly("prompts", name);
    if (!found) throw this.#missing("prompt");
    return found;
  }

  /** Takes a URI or a template. It is never tried at one server after another, which would show it to them all. */
  async findResource(uri: string): Promise<Named<Link>> {
    const findListed = () => this.#resources.find(uri) ?? this.#templates.find(uri);
    if (!findListed()) await Promise.all([this.listResources(), this.listTemplates()]);
    const found = findListed() ?? this.#findOnly("resources", uri) ?? this.#findUnlisted(uri);
    if (!found) throw this.#missing("resource");
    return found;
  }

  noteLink(link: Link, uri: string): void {
    if (!this.#linked.has(uri)) this.#linked.set(uri, link);
  }

  /** The URI by which the client knows a server's resource. */
  nameResource(link: Link, own: string): string {
    return this.#resources.recall(link, own);
  }

  #findUnlisted(uri: string): Named<Link> | undefined {
    const linking = this.#linked.get(uri);
    if (linking) return { server: linking, own: uri };
    const templates = [...this.#templates.list()];
    const candidates = [
      templates.filter(([template]) => fits(template, uri)),
      [...templates, ...this.#resources.list()].filter(([name]) => findScheme(name) === findScheme(uri)),
    ].find((matches) => matches.length > 0);
    const [first] = candidates ?? [];
    if (!first || candidates?.some(([, { server }]) => server !== first[1].server)) return undefined;
    const [name, { server, own }] = first;
    return { server, own: uri.slice(name.length - own.length) };
  }

  /** A server may answer to more than it lists. */
  #findOnly(list: List, own: string): Named<Link> | undefined {
    const [server, other] = this.#links.filter(({ capabilities }) => capabilities[list]);
    return server && !other ? { server, own } : undefined;
  }

  #missing(what: string): ProtocolError {
    return new ProtocolError(ProtocolErrorCode.InvalidParams, `No server has this ${what}.`);
  }

  async #list<Item extends object>({ list, source, key, names, fetch }: Listing<Item>): Promise<Item[]> {
    const offering = this.#links.filter(({ capabilities }) => capabilities[list]);
    const fetchFrom = (link: Link) =>
      link
        .ask((client) => fetch(client, link))
        .catch((error) => {
          // One server that has failed since it gave its names must not take the others' with it.
          if (offering.length > 1 && names.hasServer(link)) return [];
          return this.#intake.refuse(source, error);
        });
    const fetched = await Promise.all(offering.map(async (link) => ({ link, items: await fetchFrom(link) })));
    for (const { link, items } of fetched) for (const item of items) names.claim(link, String(item[key]));

    const listed: Item[] = [];
    for (const { link, items } of fetched) {
      const rename = (item: Item): Item => ({ ...item, [key]: names.give(link, String(item[key])) });
      // A tool enters as its server wrote it, which is what a pin is of. The rest enter by the name that a rule matches.
      const passed =
        list === "tools"
          ? (await this.#intake.admit(source, items)).map(rename)
          : await this.#intake.admit(source, items.map(rename));
      listed.push(...passed);
    }
    return listed;
  }
}
