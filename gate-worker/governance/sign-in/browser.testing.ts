import { parseSetCookie } from "cookie";
import { signedIn } from "./signed-in.ts";

let browsers = 0;

/** A cookie jar in front of a deployment in this process, with a client address of its own. */
export function browserOf(deployment) {
  const jar = new Map();
  const socket = { remoteAddress: `192.0.2.${++browsers}` };
  const browser = {
    cookie: () => [...jar].map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("; "),

    keep(setCookies) {
      for (const { name, value } of setCookies.map((header) => parseSetCookie(header))) {
        if (value) jar.set(name, value);
        else jar.delete(name);
      }
      return browser;
    },

    /** With a body, it posts. */
    async send(path, body = undefined, more = {}) {
      const { publicUrl } = deployment.services;
      const headers = { cookie: browser.cookie(), origin: publicUrl, "content-type": "application/json", ...more };
      const request = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) };
      const response = await deployment.app.request(new URL(path, publicUrl).href, request, { incoming: { socket } });
      browser.keep(response.headers.getSetCookie());
      return response;
    },

    viewer: () => signedIn(deployment.services, new Headers({ cookie: browser.cookie() })),
  };
  return browser;
}
