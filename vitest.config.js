import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{core,plugins/*,deployment-base,scripts}/test/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: "100%",
    // Built packages load as Node loads them for users, not through Vite.
    server: { deps: { external: [/\/dist\//] } },
  },
});
