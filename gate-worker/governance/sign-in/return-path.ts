const ANY_ORIGIN = "http://flowledger.invalid";

/** Where to go after signing in: a page of ours, whatever the link said. */
export function returnPath(asked: unknown): string {
  const url = typeof asked === "string" ? URL.parse(asked, ANY_ORIGIN) : null;
  if (url?.origin !== ANY_ORIGIN || !/^\/(?!\/|sign-in|auth\/|invite\/demo\/)/.test(url.pathname)) return "/";
  return url.pathname + url.search;
}
