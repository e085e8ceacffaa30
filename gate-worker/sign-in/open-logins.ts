import { betterAuth } from "better-auth";
import { createAuthEndpoint } from "better-auth/api";
import { z } from "zod";
import type { Services } from "../services.ts";
import type { Login, Logins } from "./login.ts";
import { sealedStore } from "./sealed-store.ts";
import { startSession } from "./session.ts";

const LOGIN_SECONDS = 7 * 86_400;

const verifiedElsewhere = {
  id: "verified-elsewhere",
  endpoints: {
    startLogin: createAuthEndpoint.serverOnly(
      { method: "POST", body: z.custom<Pick<Login, "person" | "via">>() },
      (context) => startSession(context, context.body),
    ),
  },
} as const;

export function openLogins(services: Services): Logins {
  const { keys, gate, publicUrl, logger } = services;
  const store = sealedStore(services);
  const auth = betterAuth({
    baseURL: publicUrl,
    basePath: "/auth",
    secret: Buffer.from(keys.derive("login cookies")).toString("base64url"),
    telemetry: { enabled: false },
    logger: { log: (level, message) => logger[level](`Sign-in: ${message}`) },
    secondaryStorage: {
      ...store,
      set: (key, value, seconds = LOGIN_SECONDS) => store.set(key, value, seconds),
      increment: () => Promise.reject(new Error("Rate limits are counted in memory.")),
    },
    session: {
      expiresIn: LOGIN_SECONDS,
      disableSessionRefresh: true,
      additionalFields: {
        via: { type: "string", input: false, defaultValue: "oidc" },
        since: { type: "number", input: false, defaultValue: () => gate.governance.index },
        key: { type: "number", input: false, required: false },
      },
    },
    rateLimit: { enabled: true, storage: "memory" },
    advanced: {
      // Cookies ignore the port, so two deployments on one host need different names.
      cookiePrefix: `flowledger-${Buffer.from(keys.derive("login cookie name")).toString("hex", 0, 4)}`,
      disableOriginCheck: false,
    },
    plugins: [verifiedElsewhere],
  });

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
    answer: auth.handler,
  };
}
