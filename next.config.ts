import { join } from "node:path";
import type { NextConfig } from "next";
import manifest from "./package.json" with { type: "json" };

// Also for a bare `next build`: nothing here contacts another host.
process.env.NEXT_TELEMETRY_DISABLED = "1";

/** The modules that pages take from the running server. `cli/server/seam.ts` supplies them, and says why. */
const FROM_SERVER = /^(gate-worker\/\w+\/index|flow\/refusal|ledger\/format\/error)\.ts$/;

/**
 * What Next copies into the pages' server code: the libraries that draw pages, which must match the browser's copy, and
 * Chevrotain, whose 700 files would delay a first page. The server takes every other from `node_modules`.
 */
const BUNDLED = /^(next|react|react-dom|clsx|lucide|idb-keyval|chevrotain)$|^@(tanstack|codemirror|fontsource)/;

/** Only builds and `npm run dev` read this file. A built server takes the copy that the build stored. */
const config: NextConfig = {
  // `npm run typecheck` covers the pages, along with everything else.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.test(name)),
  turbopack: {
    root: __dirname,
    rules: {
      "*.ts": {
        condition: { all: [{ not: "browser" }, { path: FROM_SERVER }] },
        loaders: [join(__dirname, "cli", "setup", "seam-loader.cjs")],
      },
    },
  },
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  images: { unoptimized: true },
  experimental: {
    authInterrupts: true,
    agentUpgrade: false,
    cpus: 1,
    preloadEntriesOnStart: false,
    turbopackFileSystemCacheForBuild: true,
    turbopackSourceMaps: false,
    turbopackInputSourceMaps: false,
    serverActions: { bodySizeLimit: "8mb" },
  },
};

export default config;
