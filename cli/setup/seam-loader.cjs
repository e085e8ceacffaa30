// A loader for Next's server build. It replaces a module by one that re-exports the running server's copy.
const { relative, sep } = require("node:path");
const { buildSync } = require("esbuild");

/** `next build` evaluates each page with no server behind it, and calls nothing. A class may still be extended. */
const WHILE_BUILDING = "new Proxy({}, { get: () => class {} })";

module.exports = function takeFromServer(source) {
  const id = relative(this.rootContext, this.resourcePath).replaceAll(sep, "/");
  const { metafile } = buildSync({
    stdin: { contents: source, loader: "ts" },
    format: "esm",
    write: false,
    metafile: true,
  });
  const names = Object.values(metafile.outputs).flatMap((output) => output.exports);
  return `
    const shared = process.env.NEXT_PHASE === "phase-production-build"
      ? ${WHILE_BUILDING}
      : globalThis.flowledgerSeam?.[${JSON.stringify(id)}];
    if (!shared) throw new Error("The pages run only inside flowledger serve, which must supply ${id}.");
    export const { ${names.join(", ")} } = shared;`;
};
