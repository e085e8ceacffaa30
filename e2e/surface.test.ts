import { expect, test } from "vitest";
import { SURFACE, snapshotPath } from "./surface/surface.ts";

// A line may be added to these, with `npx vitest run -u e2e/surface.test.ts`. One that goes or changes breaks a user.
test.each(Object.keys(SURFACE))("%s is as it was released", async (name) => {
  await expect(await SURFACE[name]()).toMatchFileSnapshot(snapshotPath(name));
});
