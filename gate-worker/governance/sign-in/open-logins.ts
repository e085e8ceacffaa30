import { type AuthContext, betterAuth } from "better-auth";
import { createAuthEndpoint } from "better-auth/api";
import { z } from "zod";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";
import { authOptions } from "./auth-options.ts";
import { identityProvider } from "./identity-provider.ts";
import type { Login, Logins } from "./login.ts";
import { oidc, onlyByRedirect } from "./oidc.ts";
import { passkey } from "./passkey.ts";
import { startSession } from "./session.ts";

const verifiedElsewhere = {
  id: "verified-elsewhere",
  endpoints: {
    startLogin: createAuthEndpoint.serverOnly(
      { method: "POST", body: z.custom<Pick<Login, "person" | "via">>() },
      (context) => startSession(context, context.body),
    ),
  },
} as const;

/** An instance of its own over the same store, since it waits for the provider before it answers anything. */
function singleSignOn(services: Services): Logins["answer"] {
  const provider = identityProvider();
  if (!provider) throw new Refusal("not-found", "No identity provider is configured.");
  const context = (): Promise<Pick<AuthContext, "internalAdapter">> => auth.$context;
  const auth = betterAuth({
    ...authOptions(services),
    hooks: { before: onlyByRedirect },
    plugins: [oidc(services, provider, context)],
  });
  return auth.handler;
}

export function openLogins(services: Services): Logins {
  const auth = betterAuth({ ...authOptions(services), plugins: [verifiedElsewhere, passkey(services)] });
  let answerForProvider: Logins["answer"] | undefined;
  return {
    async of(headers) {
      const session = (await auth.api.getSession({ headers }))?.session;
      if (!session) return undefined;
      const { userId: person, via, since, key } = session;
      return { person, via: via as Login["via"], since, key: key ?? undefined };
    },
    async start(person, via) {
      return (await auth.api.startLogin({ body: { person, via }, returnHeaders: true })).headers.getSetCookie();
    },
    end: async (headers) => (await auth.api.signOut({ headers, returnHeaders: true })).headers.getSetCookie(),
    answer(request) {
      if (new URL(request.url).pathname.startsWith("/auth/passkey/")) return auth.handler(request);
      answerForProvider ??= singleSignOn(services);
      return answerForProvider(request);
    },
  };
}
