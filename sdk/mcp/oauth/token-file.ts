import { hash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/client";
import type { RemoteServer } from "../address.ts";

export interface SignedIn {
  readonly client?: OAuthClientInformationMixed | undefined;
  readonly tokens?: OAuthTokens | undefined;
  /** Of the address that the client was registered with. */
  readonly port?: number | undefined;
}

/** Not the data folder: a client starts the proxy in any folder, and often far from the gate. */
const findFolder = () => join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "flowledger", "mcp");

/** The sign-in at one server. It is read at each use, since another proxy may have renewed it. */
export class TokenFile {
  readonly path: string;

  constructor({ url, oauth }: RemoteServer) {
    const digest = hash("sha256", JSON.stringify([url, oauth?.clientId])).slice(0, 32);
    this.path = join(findFolder(), `${new URL(url).hostname}-${digest}.json`);
  }

  read(): SignedIn {
    return existsSync(this.path) ? JSON.parse(readFileSync(this.path, "utf8")) : {};
  }

  update(change: SignedIn): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    const draft = `${this.path}.${randomUUID()}`;
    writeFileSync(draft, JSON.stringify({ ...this.read(), ...change }), { mode: 0o600 });
    renameSync(draft, this.path);
  }
}
