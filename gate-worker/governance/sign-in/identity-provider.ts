import { secretVariable } from "../../../db/secret-variable.ts";
import { Refusal } from "../../../flow/refusal.ts";

export interface IdentityProvider {
  readonly name: string;
  readonly issuer: string;
  readonly clientId: string;
  readonly clientSecret: string | undefined;
}

/** From the environment and not from a setting: whoever chooses the provider can sign in as anyone. */
export function identityProvider(): IdentityProvider | undefined {
  const read = (name: string) => process.env[`FLOWLEDGER_OIDC_${name}`]?.trim() || undefined;
  const [issuer, clientId] = [read("ISSUER"), read("CLIENT_ID")];
  const clientSecret = secretVariable("FLOWLEDGER_OIDC_CLIENT_SECRET")?.trim() || undefined;
  if (!issuer && !clientId && !clientSecret) return undefined;
  if (!issuer || !clientId) {
    throw new Refusal("invalid", "Single sign-on needs both FLOWLEDGER_OIDC_ISSUER and FLOWLEDGER_OIDC_CLIENT_ID.");
  }
  const url = URL.parse(issuer);
  const isLocal = url?.protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  if (!url || (url.protocol !== "https:" && !isLocal)) {
    throw new Refusal("invalid", "FLOWLEDGER_OIDC_ISSUER must be an https URL, or http on this host.");
  }
  const name = read("NAME") ?? url.hostname;
  return { name, issuer: issuer.replace(/\/(\.well-known\/openid-configuration)?$/, ""), clientId, clientSecret };
}
