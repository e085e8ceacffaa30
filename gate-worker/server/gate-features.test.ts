import { expect, onTestFinished, test } from "vitest";
import { createApp } from "../core/api/app.ts";
import { testDeployment } from "../core/services.testing.ts";
import { FEATURES } from "./features.ts";
import { GATE_FEATURES, GATE_PATHS } from "./gate-features.ts";

test("the gate's process keeps exactly the routes that it has, but for tiles and the API's description", async () => {
  const deployment = await testDeployment();
  onTestFinished(deployment.destroy);
  const pathsOf = (features) =>
    createApp(deployment.services, features).routes.flatMap(({ method, path }) => (method === "ALL" ? [] : path));
  const kept = pathsOf(FEATURES).filter((path) => GATE_PATHS.test(path));
  expect(new Set([...kept, "/log/tile/*", "/v1/openapi.json"])).toEqual(new Set(pathsOf(GATE_FEATURES)));
  expect(GATE_PATHS.test("/runs/r_1")).toBe(false);
});
