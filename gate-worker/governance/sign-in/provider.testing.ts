import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

/**
 * A real OpenID provider on loopback, which signs in whoever `claims` describes without asking.
 * `env` points a server at it; call `serve` once that server's address is known.
 */
export async function startProvider() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const client = { client_id: "flowledger", client_secret: "a secret + of this test" };
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

  const fixture = {
    claims: {},
    env: {
      FLOWLEDGER_OIDC_ISSUER: issuer,
      FLOWLEDGER_OIDC_CLIENT_ID: client.client_id,
      FLOWLEDGER_OIDC_CLIENT_SECRET: client.client_secret,
      FLOWLEDGER_OIDC_NAME: "Example ID",
    },

    serve(publicUrl) {
      const provider = new Provider(issuer, {
        clients: [{ ...client, redirect_uris: [`${publicUrl}/auth/callback/oidc`] }],
        jwks: { keys: [key] },
        cookies: { keys: ["cookies of this test"] },
        claims: { email: ["email", "email_verified"], profile: ["name"] },
        features: { devInteractions: { enabled: false } },
        pkce: { required: () => true },
        ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
        findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...fixture.claims }) }),
      });
      const answer = provider.callback();
      server.on("request", async (request, response) => {
        if (!request.url.startsWith("/interaction/")) return answer(request, response);
        const grant = new provider.Grant({ accountId: "account", clientId: client.client_id });
        grant.addOIDCScope("openid email profile");
        const result = { login: { accountId: "account" }, consent: { grantId: await grant.save() } };
        await provider.interactionFinished(request, response, result);
      });
    },

    /** Follows the provider's redirects as a browser would, and returns the one that leads back. */
    async authorize(url) {
      const cookies = [];
      while (url.startsWith(issuer)) {
        const response = await fetch(url, { redirect: "manual", headers: { cookie: cookies.join("; ") } });
        cookies.unshift(...response.headers.getSetCookie().map((header) => header.split(";")[0]));
        if (!response.headers.has("location")) throw new Error(`The provider answered ${await response.text()}`);
        url = new URL(response.headers.get("location"), issuer).href;
      }
      return url;
    },

    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return fixture;
}
