import { mkdir, writeFile } from "node:fs/promises";
import { buildVerifier } from "./build.ts";

// A step of the build: it puts the page where the bundled `verifierPage` reads it.
const folder = new URL("../../dist/command/", import.meta.url);
await mkdir(folder, { recursive: true });
await writeFile(new URL("verifier.html", folder), await buildVerifier());
