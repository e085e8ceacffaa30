import { readFile } from "node:fs/promises";

/** The build leaves the page beside this module. Run from source, it is bundled on the spot. */
export async function verifierPage(): Promise<string> {
  if (!import.meta.url.endsWith(".ts")) return readFile(new URL("verifier.html", import.meta.url), "utf8");
  const { buildVerifier } = await import("./build.ts");
  return buildVerifier();
}
