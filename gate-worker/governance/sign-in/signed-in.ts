import type { Services } from "../../core/services.ts";
import { type Login, loginsOf, stands } from "./login.ts";
import { type Viewer, viewerOf } from "./viewer.ts";

export interface SignedIn extends Viewer {
  readonly login: Login;
}

/** Who sent a request, by its cookie. */
export async function signedIn(services: Services, headers: Headers): Promise<SignedIn | undefined> {
  if (!headers.has("cookie")) return undefined;
  const login = await (await loginsOf(services)).of(headers);
  if (!login) return undefined;
  // Another instance may have recorded a revocation a moment ago.
  await services.log.refresh();
  if (!stands(services.gate.governance, login)) return undefined;
  return { ...(await viewerOf(services, login.person)), login };
}
