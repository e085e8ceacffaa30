import { isBeforeRecovery } from "../../../flow/governance/recovery.ts";
import type { Governance } from "../../../flow/governance/state.ts";
import type { Services } from "../../core/services.ts";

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

/** Pages reach the server's logins through this, so that Next bundles no second copy of what makes them. */
const OPEN_LOGINS = Symbol.for("flowledger.logins");
type Provided = Services & { [OPEN_LOGINS]?: () => Promise<Logins> };

/** `open` runs once, when the first browser comes. */
export function provideLogins(services: Provided, open: () => Promise<Logins>): void {
  let opening: Promise<Logins> | undefined;
  services[OPEN_LOGINS] = () => {
    opening ??= open();
    return opening;
  };
}

export function loginsOf(services: Provided): Promise<Logins> {
  const open = services[OPEN_LOGINS];
  if (!open) throw new Error("Sign-in runs only inside a server.");
  return open();
}
