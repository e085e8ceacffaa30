import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["**/*.test.{ts,tsx}"],
    exclude: ["node_modules", "dist", ".next"],
    // The default leaves one core idle, which on two cores is half of them.
    maxWorkers: "100%",
    // Tests start databases and servers; none of them asserts on time.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
