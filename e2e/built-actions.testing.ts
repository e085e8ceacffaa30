import { readFileSync } from "node:fs";
import { dirname } from "node:path";

type Actions = Record<string, { filename: string; exportedName: string; workers: object }>;

export const ROOT = new URL("../", import.meta.url);
export const read = (path: string) => readFileSync(new URL(path, ROOT), "utf8");

/** `/(explorer)/events/[index]/page` is served at `/events/[index]`. */
export const routeOf = (file: string) => dirname(file).replace(/\/\([^/]+\)/g, "") || "/";

/** Every server action of the build, with a page that it can be posted to. */
export function builtActions() {
  const { node }: { node: Actions } = JSON.parse(read(".next/server/server-reference-manifest.json"));
  return Object.entries(node).map(([id, { filename, exportedName, workers }]) => ({
    id,
    name: `${routeOf(filename.replace(/^app/, "")).slice(1)} ${exportedName}`.trim(),
    page: Object.keys(workers)
      .map((file) => routeOf(file.replace(/^app/, "")))
      .sort((one, other) => one.length - other.length)[0],
  }));
}
