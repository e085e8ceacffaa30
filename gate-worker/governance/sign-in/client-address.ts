import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";

const FORWARDED = "x-forwarded-for";

/** The addresses or CIDR ranges of the reverse proxies in front of the server. */
export const trustedProxies = (): string[] => process.env.FLOWLEDGER_TRUSTED_PROXIES?.match(/[^\s,]+/g) ?? [];

/** Rate limits go by the last forwarded address that is no trusted proxy, so the socket's own goes at the end. */
export function withClientAddress({ req, env }: Context): Request {
  const peer = (env as HttpBindings | undefined)?.incoming.socket.remoteAddress;
  const claimed = trustedProxies().length > 0 ? req.header(FORWARDED) : undefined;
  const headers = new Headers(req.raw.headers);
  headers.set(FORWARDED, [claimed, peer].filter(Boolean).join(", "));
  const body = { body: req.raw.body, duplex: "half" };
  return new Request(req.url, { method: req.method, headers, ...body });
}
