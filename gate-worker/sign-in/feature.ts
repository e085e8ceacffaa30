import { Refusal } from "../../flow/refusal.ts";
import type { Feature } from "../feature.ts";
import { periodically } from "../periodically.ts";
import { isCrossSite } from "./cross-site.ts";
import { isDemoLink } from "./demo-link.ts";
import { loginsOf, provideLogins } from "./login.ts";
import { sealedStore } from "./sealed-store.ts";

const SWEEP_MS = 600_000;

function seeOther(location: string, cookies: readonly string[]): Response {
  const headers = new Headers({ location, "cache-control": "no-store" });
  for (const cookie of cookies) headers.append("set-cookie", cookie);
  return new Response(null, { status: 303, headers });
}

export const signIn: Feature = {
  routes(app, services) {
    provideLogins(services, async () => (await import("./open-logins.ts")).openLogins(services));

    // It stands before every page, action and route handler of the explorer, so none of them can forget it.
    app.use((context, next) => {
      const request = { method: context.req.method, headers: context.req.raw.headers };
      if (isCrossSite(request, services.publicUrl)) throw new Refusal("forbidden", "This request came from another site.");
      return next();
    });

    app.post("/sign-out", async ({ req }) => seeOther("/sign-in", await (await loginsOf(services)).end(req.raw.headers)));

    app.get("/sign-in/demo/:person/:proof", async ({ req }) => {
      const { person, proof } = req.param();
      if (!isDemoLink(services, person, proof)) return seeOther("/sign-in", []);
      return seeOther("/", await (await loginsOf(services)).start(person, "demo"));
    });
  },

  start: (services) =>
    periodically("Forgetting old logins", SWEEP_MS, services.logger, sealedStore(services).forgetExpired),
};
