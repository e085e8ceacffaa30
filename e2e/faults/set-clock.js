// Preloaded into the product's processes. Their clock is behind by the milliseconds that a file holds.
import { readFileSync } from "node:fs";

const realNow = Date.now;
let behind = 0;

function look() {
  behind = Number(readFileSync(process.env.CLOCK_BEHIND_FILE, "utf8") || behind);
}

look();
setInterval(look, 50).unref();

Date.now = () => realNow() - behind;
globalThis.Date = new Proxy(Date, {
  construct: (real, given, target) => Reflect.construct(real, given.length === 0 ? [real.now()] : given, target),
});
