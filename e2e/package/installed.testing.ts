import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

/** Where `npm run install:package` has put the package. With it, every test runs that copy of the command. */
export const INSTALLED_IN = process.env.INSTALLED_IN ? resolve(process.env.INSTALLED_IN) : undefined;

export const PACKAGE = INSTALLED_IN ? join(INSTALLED_IN, "node_modules", "flowledger") : CHECKOUT;
