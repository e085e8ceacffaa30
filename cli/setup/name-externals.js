// Runs after `next build`. For a package that it does not bundle, Next imports a link, `.next/node_modules/NAME-HASH`.
// `npm pack` leaves links out, so this puts the package's own name back, and Node finds the copy that npm installed.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./run.js";

const LINKS = join(ROOT, ".next", "node_modules");
const SERVER = join(ROOT, ".next", "server");

const links = readdirSync(LINKS).flatMap((name) =>
  name.startsWith("@") ? readdirSync(join(LINKS, name)).map((inner) => `${name}/${inner}`) : name,
);

for (const file of readdirSync(SERVER, { recursive: true }).filter((file) => `${file}`.endsWith(".js"))) {
  const path = join(SERVER, `${file}`);
  const built = readFileSync(path, "utf8");
  const named = links.reduce((code, link) => code.replaceAll(link, link.replace(/-[\da-f]+$/, "")), built);
  if (named !== built) writeFileSync(path, named);
}
rmSync(LINKS, { recursive: true });
