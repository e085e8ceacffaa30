import { spawn } from "node:child_process";
import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from "@modelcontextprotocol/client";
import { Refusal } from "../../../flow/refusal.ts";
import { printable } from "../../../flow/wording.ts";
import type { RemoteServer } from "../address.ts";
import { openCallback } from "./callback.ts";
import type { TokenFile } from "./token-file.ts";

export interface Person {
  readonly log: (line: string) => void;
  /** Shows them the page to sign in at. By default it is opened in their browser. */
  readonly showPage?: ((url: string) => void) | undefined;
}

/** A client that starts the proxy seldom shows what it prints, so the link alone would go unseen. */
function openBrowser(url: string): void {
  const opener = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}

/** Gets tokens that meet the server's challenge: by a refresh if that will do, and else from the person. */
export async function signIn(server: RemoteServer, file: TokenFile, challenge: Response, person: Person) {
  const { clientId, clientSecret, callbackPort, scope: configuredScope } = server.oauth ?? {};
  // RFC 8252 lets the port differ from the registered one, but not every authorization server does.
  const callback = await (callbackPort
    ? openCallback(callbackPort)
    : openCallback(file.read().port ?? 0).catch(() => openCallback(0)));
  const redirectUrl = `http://${callbackPort ? "localhost" : "127.0.0.1"}:${callback.port}/callback`;

  let [verifier, page] = ["", ""];
  let discovery: OAuthDiscoveryState | undefined;
  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: "Flowledger",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => callback.state,
    clientInformation() {
      const { client } = file.read();
      if (!clientId || (client && client.client_id !== clientId)) return client;
      return { ...client, client_id: clientId, client_secret: clientSecret };
    },
    saveClientInformation: (client) => file.update({ client, port: callback.port }),
    tokens: () => file.read().tokens,
    saveTokens: (tokens) => file.update({ tokens }),
    invalidateCredentials(which) {
      if (which === "client" || which === "tokens") file.update({ [which]: undefined });
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(value) {
      verifier = value;
    },
    discoveryState: () => discovery,
    saveDiscoveryState(value) {
      discovery = value;
    },
    redirectToAuthorization(url) {
      if (!/^https?:$/.test(url.protocol)) throw new Refusal("invalid", "Its sign-in page is not http or https.");
      page = url.href;
    },
  };

  try {
    const { resourceMetadataUrl, scope: asked } = extractWWWAuthenticateParams(challenge);
    // A refresh cannot widen a scope.
    const needsMore = challenge.status === 403;
    const scope = computeScopeUnion(configuredScope, needsMore ? file.read().tokens?.scope : undefined, asked);
    const options = { serverUrl: server.url, resourceMetadataUrl, scope };
    if ((await auth(provider, { ...options, forceReauthorization: needsMore })) === "AUTHORIZED") return;

    const answered = callback.wait();
    person.log(`Sign in to ${new URL(server.url).host} at ${page}`);
    (person.showPage ?? openBrowser)(page);
    const answer = await answered;
    const authorizationCode = answer.get("code");
    if (!authorizationCode) {
      throw new Refusal("unauthenticated", `The sign-in was refused: ${printable(answer.get("error") ?? "no code")}.`);
    }
    await auth(provider, { ...options, authorizationCode, iss: answer.get("iss") ?? undefined });
  } finally {
    callback.close();
  }
}
