import { fileURLToPath } from "node:url";

// Also for a bare `next build`: nothing here contacts another host.
process.env.NEXT_TELEMETRY_DISABLED = "1";

/**
 * Plain JavaScript, because the server reads this file at every start, and TypeScript would need Next's compiler there.
 * @type {import("next").NextConfig}
 */
export default {
  // `npm run typecheck` covers the pages, along with everything else.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: fileURLToPath(new URL(".", import.meta.url)) },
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
