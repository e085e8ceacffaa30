import { isBeforeRecovery } from "../../../flow/governance/recovery.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import { kept, type Services } from "../../core/index.ts";

/** Who a browser has proved to be, and how. It carries no rights: those are read from the ledger at each request. */
export interface Login {
  readonly person: string;
  readonly via: "invite" | "lost-keys" | "passkey" | "oidc" | "demo";
  /** The governance leaf in force when it began. */
  readonly since: number;
  /** The signing key that signed in. */
  readonly key?: number;
}

export interface Logins {
  of(headers: Headers): Promise<Login | undefined>;
  /** For a person whom the caller has verified. Returns the `Set-Cookie` headers. */
  start(person: string, via: Login["via"]): Promise<string[]>;
  end(headers: Headers): Promise<string[]>;
  /** Answers the routes by which a browser signs in with a passkey or through an identity provider. */
  answer(request: Request): Promise<Response>;
}

/** A login ends when its person is signed out everywhere, with the key that began it, and with a recovery. */
export function stands(governance: Governance, { person, since, key }: Login): boolean {
  const known = governance.people.get(person);
  if (!known || (known.signedOut && known.signedOut.index > since)) return false;
  if (isBeforeRecovery(governance, since)) return false;
  return key === undefined || !governance.signingKeys.get(key)?.revoked;
}

const opened = kept(() => new Map<number, Promise<Logins>>());

/** The library behind logins is large, so it is loaded when the first browser comes. It holds one secret for life. */
export function loadLogins(services: Services): Promise<Logins> {
  const [bySecret, { number }] = [opened(services), services.keys.secret];
  const logins = bySecret.get(number) ?? import("./open-logins.ts").then(({ openLogins }) => openLogins(services));
  bySecret.set(number, logins);
  return logins;
}
