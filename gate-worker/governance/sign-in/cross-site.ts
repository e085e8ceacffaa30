const SAFE_METHODS = new Set(["GET", "HEAD", "OPTIONS"]);

/**
 * Whether a browser sent this request for another site's page, where it could change something. Browsers send at least
 * one of the two headers with such a request; a program that sends neither has nobody's cookie but its own.
 */
export function isCrossSite({ method, headers }: Pick<Request, "method" | "headers">, publicUrl: string): boolean {
  if (SAFE_METHODS.has(method)) return false;
  const [site, origin] = [headers.get("sec-fetch-site"), headers.get("origin")];
  if (site !== null && site !== "same-origin") return true;
  // Under a strict referrer policy our own forms are posted with the origin "null".
  if (origin === null || origin === "null") return origin !== null && site === null;
  // On its own host the server also answers as 127.0.0.1, or on a forwarded port.
  const isLocal = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(origin);
  return origin !== publicUrl && !(isLocal && origin === `http://${headers.get("host")}`);
}
