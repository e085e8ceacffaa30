import { isRequestName } from "./requests.ts";

interface Owner {
  readonly address: { readonly name?: string | undefined };
}

export interface Named<Server> {
  readonly server: Server;
  /** What the server itself calls it. */
  readonly own: string;
}

export const prefixName = (server: string): string => `${server}__`;

/** What stands before a URI's colon may hold a plus, and no underscore. */
export const prefixUri = (server: string): string => `${server.replaceAll("_", ".").replace(/^(?=[^A-Za-z])/, "x")}+`;

/**
 * The names by which a client and the policy know what several servers offer. A name that only one server has stays
 * as it is. A name is never given to another server later, so none can come by the rules that were written for another.
 */
export class Names<Server extends Owner> {
  readonly #servers: readonly Server[];
  readonly #prefix: (server: Server) => string;
  readonly #owners = new Map<string, Named<Server>>();
  readonly #given = new Map<Server, Map<string, string>>();
  readonly #claims = new Map<string, Set<Server>>();

  constructor(servers: readonly Server[], prefix: (server: string) => string) {
    this.#servers = servers;
    this.#prefix = ({ address }) => prefix(address.name ?? "server");
  }

  /** All servers' names are claimed before any is given, so that the order of the servers decides nothing. */
  claim(server: Server, own: string): void {
    this.#claims.set(own, (this.#claims.get(own) ?? new Set()).add(server));
  }

  give(server: Server, own: string): string {
    const given = this.#given.get(server) ?? new Map<string, string>();
    this.#given.set(server, given);
    const known = given.get(own);
    if (known !== undefined) return known;

    const looksPrefixed = this.#servers.length > 1 && this.#servers.some((any) => own.startsWith(this.#prefix(any)));
    const clashes = (this.#claims.get(own)?.size ?? 0) > 1 || looksPrefixed || isRequestName(own);
    let name = clashes ? this.#prefix(server) + own : own;
    while (this.#owners.has(name)) name = this.#prefix(server) + name;
    this.#owners.set(name, { server, own });
    given.set(own, name);
    return name;
  }

  hasServer(server: Server): boolean {
    return this.#given.has(server);
  }

  find(name: string): Named<Server> | undefined {
    return this.#owners.get(name);
  }

  /** The name that was given to it, if any was. */
  recall(server: Server, own: string): string {
    return this.#given.get(server)?.get(own) ?? own;
  }

  list(): Iterable<[string, Named<Server>]> {
    return this.#owners;
  }
}
