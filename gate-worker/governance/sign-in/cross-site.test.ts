import { expect, test } from "vitest";
import { isCrossSite } from "./cross-site.ts";

const OURS = "https://ledger.example.com";

test.each([
  ["POST", { "sec-fetch-site": "same-origin", origin: OURS }, false],
  ["POST", { "sec-fetch-site": "same-origin", origin: "null" }, false],
  ["POST", { origin: OURS, host: "10.0.0.5:4400" }, false],
  ["POST", { origin: "http://127.0.0.1:4400", host: "127.0.0.1:4400" }, false],
  ["POST", {}, false],
  ["GET", { "sec-fetch-site": "cross-site" }, false],
  ["POST", { "sec-fetch-site": "cross-site", origin: OURS }, true],
  ["POST", { "sec-fetch-site": "same-site", origin: "https://wiki.example.com" }, true],
  ["DELETE", { origin: `${OURS}.evil.example`, host: "ledger.example.com" }, true],
  ["POST", { origin: "http://ledger.example.com", host: "ledger.example.com" }, true],
  ["POST", { origin: "null" }, true],
])("%s with %j is cross-site: %s", (method, headers, expected) => {
  expect(isCrossSite({ method, headers: new Headers(headers) }, OURS)).toBe(expected);
});
