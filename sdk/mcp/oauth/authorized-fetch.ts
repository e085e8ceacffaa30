import { extractWWWAuthenticateParams, type FetchLike } from "@modelcontextprotocol/client";
import { Refusal } from "../../../flow/refusal.ts";
import { errorMessage } from "../../../flow/wording.ts";
import type { RemoteServer } from "../address.ts";
import { type Person, signIn } from "./sign-in.ts";
import { TokenFile } from "./token-file.ts";

/** By token file. A refresh token may be good only once, and a person should get one page, not one for each request. */
const underWay = new Map<string, Promise<void>>();

const isChallenge = (response: Response): boolean =>
  response.status === 401 ||
  (response.status === 403 && extractWWWAuthenticateParams(response).error === "insufficient_scope");

/**
 * Sends the server its token, and signs in when it asks. The transports can do that too, but they would send the
 * server's own headers to the authorization server, and fail the request that met the challenge.
 */
export function createAuthorizedFetch(server: RemoteServer, person: Person): FetchLike {
  if (new Headers(server.headers).has("authorization")) return fetch;
  const file = new TokenFile(server);
  const readToken = () => file.read().tokens?.access_token;

  return async (url, init) => {
    const send = (token: string | undefined) => {
      const headers = new Headers(init?.headers);
      if (token) headers.set("authorization", `Bearer ${token}`);
      return fetch(url, { ...init, headers });
    };
    const token = readToken();
    const response = await send(token);
    // Nobody should have to sign in only to end a session.
    if (!isChallenge(response) || init?.method === "DELETE") return response;
    await response.body?.cancel();
    if (readToken() === token) {
      const signingIn =
        underWay.get(file.path) ?? signIn(server, file, response, person).finally(() => underWay.delete(file.path));
      underWay.set(file.path, signingIn);
      await signingIn.catch((cause) => {
        throw new Refusal("unauthenticated", `It asks for a sign-in, which failed: ${errorMessage(cause)}`, { cause });
      });
    }
    return send(readToken());
  };
}
