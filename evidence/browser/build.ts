import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** The verifier as one HTML file, whose own policy forbids it any request. */
export async function buildVerifier(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("page.ts", import.meta.url))],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    write: false,
  });
  // An HTML parser must find neither a comment's start nor a script's end inside the script. esbuild escapes the end.
  const script = (outputFiles[0]?.text ?? "").replaceAll("<!--", "\\x3C!--");
  const hash = createHash("sha256").update(script).digest("base64");
  const page = await readFile(new URL("page.html", import.meta.url), "utf8");
  return page
    .replace("%POLICY%", `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`)
    .replace("<script></script>", () => `<script type="module">${script}</script>`);
}
