import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const ROOM = /gate-worker[\\/]\w+[\\/]index\.ts$/;
/** `import { a, b } from "x"`, `export { a } from "x"` and `const { a } = await import("x")`. */
const NAMED = /\{([^{}]*)\} (?:from |= await import\(\s*)"([^"]+)"/g;
const RE_EXPORT = /^export (?:type )?\{([^{}]*)\} from "[^"]+";$/gm;

/** @param {string} list */
const splitNames = (list) => list.match(/\w+/g) ?? [];

/**
 * A room's `index.ts` would bring the whole room, and its libraries, into each command that uses one function of it.
 * This gives each importer a copy of the list with only the lines that it names. The room's modules stay shared.
 * @type {import("esbuild").Plugin}
 */
export const narrowRooms = {
  name: "narrow-rooms",
  setup(plugin) {
    plugin.onResolve({ filter: /^\..*\/index\.ts$/ }, ({ path, importer, resolveDir }) => {
      const list = resolve(resolveDir, path);
      if (!ROOM.test(list)) return undefined;
      const source = readFileSync(importer, "utf8");
      const uses = [...source.matchAll(NAMED)].filter(([, , from]) => from === path);
      const isEachUseNamed = uses.length === source.split(`"${path}"`).length - 1;
      const isOnlyAList = !/^(import|export|const) /m.test(readFileSync(list, "utf8").replaceAll(RE_EXPORT, ""));
      if (!isEachUseNamed || !isOnlyAList) return undefined;
      return { path: list, suffix: `?${uses.flatMap(([, names = ""]) => splitNames(names))}` };
    });
    plugin.onLoad({ filter: ROOM }, ({ path, suffix }) => {
      if (!suffix) return undefined;
      const wanted = new Set(splitNames(suffix));
      const lines = [...readFileSync(path, "utf8").matchAll(RE_EXPORT)];
      const kept = lines.filter(([, names = ""]) => splitNames(names).some((name) => wanted.has(name)));
      return { contents: kept.map(([line]) => line).join("\n"), loader: "ts" };
    });
  },
};
