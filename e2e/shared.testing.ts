import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Public test vectors and recorded runs, kept beside the checkout and read in place. */
export const SHARED = fileURLToPath(new URL("../../shared/", import.meta.url));

/** For `describe.skipIf`. In CI nothing is skipped, so the tests fail where the folder is missing. */
export const withoutShared = !existsSync(SHARED) && !process.env.CI;

if (withoutShared) console.warn(`Skipped: the tests that read ${SHARED}, which is not there.`);
