import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { CHECKOUT } from "./installed.testing.ts";

const read = (file) => readFileSync(join(CHECKOUT, file), "utf8");
const { dependencies, peerDependencies } = JSON.parse(read("package.json"));

const FOLDERS = ["flow", "db", "ledger", "evidence", "sdk", "gate-worker", "components", "app", "cli"];
const NOT_PRODUCT = /\.(test|testing)\.|^cli\/setup\/|^evidence\/browser\/(build|write-page)\.ts$|\/from-source\.js$/;
/** Tailwind is a compiler, and `flowledger` is this package. */
const NOT_INSTALLED = ["tailwindcss", "flowledger"];
/** Found by its path, and not imported. */
const FONTS = "dejavu-fonts-ttf";

function listImports(file) {
  const text = read(file);
  const paths = file.endsWith(".css")
    ? [...text.matchAll(/@import "([^"]+)"/g)].map(([, path]) => path)
    : ts.preProcessFile(text, true, true).importedFiles.map(({ fileName }) => fileName);
  return paths
    .filter((path) => !path.startsWith(".") && !isBuiltin(path))
    .map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0])
    .filter((name) => !NOT_INSTALLED.includes(name));
}

const imports = FOLDERS.flatMap((folder) =>
  readdirSync(join(CHECKOUT, folder), { recursive: true }).map((file) => `${folder}/${file}`),
)
  .concat("proxy.ts")
  .filter((file) => /\.(tsx?|js|css)$/.test(file) && !NOT_PRODUCT.test(file))
  .flatMap((file) => listImports(file).map((name) => ({ file, name })));

test("each package that the product imports is a dependency", () => {
  expect(imports.filter(({ name }) => !(name in dependencies || name in peerDependencies))).toEqual([]);
});

test("each dependency is one that the product imports", () => {
  expect(Object.keys(dependencies).filter((name) => !imports.some((each) => each.name === name))).toEqual([FONTS]);
});
