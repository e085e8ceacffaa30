import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { requireProposal, statusOfProposal } from "../../../flow/change/proposals.ts";
import { CONSOLE } from "../../../flow/events/scalars.ts";
import { rememberMirror } from "../../../ledger/mirror/place.ts";
import { parseSaved } from "../../../ledger/saved-checkpoint.ts";
import { governedDeployment } from "../../change/change.testing.ts";
import { vaultText } from "../../compliance/lending.testing.ts";
import { setProfile } from "../../compliance/profile.ts";
import { purge } from "../../compliance/purge.ts";
import { OTHER_IBAN } from "../../core/services.testing.ts";
import { mirror } from "../../integrity/mirror/feature.ts";
import { MIRROR_PATIENCE_MS, mirrorStatus } from "../../integrity/mirror/status.ts";
import { startHeartbeat } from "../heartbeat.ts";
import { findDoubt } from "./doubt.ts";
import { backUp, mirrorIn, mirrorNow, recoverNow } from "./restore.testing.ts";
import { reviewRecovery } from "./review.ts";

const YEAR_MS = 365 * 86_400_000;

let governed;
let deployment;

beforeAll(async () => {
  governed = await governedDeployment();
  ({ deployment } = governed);
  deployment.clock.now = Date.now();
  await rememberMirror(deployment.place.folder, mirrorIn(deployment));
});
afterAll(() => deployment.destroy());

test("a mirror that cannot be written is a finding after a minute, and is caught up once it can", async () => {
  const { services } = deployment;
  const findings = async () => (await deployment.events()).filter(({ body }) => body.rule === "mirror-failing");
  mkdirSync(mirrorIn(deployment));
  writeFileSync(join(mirrorIn(deployment), "tile"), "in the way");
  const stop = await mirror.start({ ...services, clock: () => (deployment.clock.now += MIRROR_PATIENCE_MS) });
  try {
    await expect.poll(findings, { timeout: 30_000 }).toMatchObject([{ body: { severity: "warning" } }]);
    expect(await mirrorStatus(services)).toMatchObject({ size: 0, lateSince: expect.any(String) });
    rmSync(join(mirrorIn(deployment), "tile"));
    await expect.poll(() => mirrorStatus(services), { timeout: 30_000 }).toMatchObject({ lag: 0 });
  } finally {
    await stop();
  }
  expect(await findings()).toHaveLength(1);
});

test("one data folder cannot vouch for a log that several instances wrote", async () => {
  const { services } = deployment;
  async function doubt() {
    const kept = [parseSaved(await services.log.checkpoint())];
    return findDoubt(services.log, { kept, mirrors: [], all: kept }, true);
  }
  await (await startHeartbeat(services))();
  const stopFirst = await startHeartbeat(services);
  expect(await doubt()).toBeUndefined();
  await (await startHeartbeat(services))();
  await stopFirst();
  expect(await doubt()).toBe("several-instances");
});

test("a recovery makes an open proposal stale, and has the purge start over", async () => {
  const { services } = deployment;
  await setProfile(services, CONSOLE, "payables", { purpose: "Paying", riskClass: null, retentionMonths: 6 });
  deployment.clock.now += YEAR_MS;
  const proposed = await governed.propose(
    { "prompts/tone.md": "Be briefer." },
    { evidence: [(await governed.attempt({ tool: "none", arguments: {} })).call] },
  );
  const restore = await backUp(deployment);
  await purge(services);
  expect(await vaultText(deployment)).not.toContain(OTHER_IBAN);
  await mirrorNow(deployment);
  await services.log.close();
  await restore();

  expect(await recoverNow(deployment)).toMatchObject({ proposals: 1 });
  const { governance } = deployment.services.gate;
  expect(statusOfProposal(governance, requireProposal(governance, proposed.index))).toBe("stale");
  expect(await vaultText(deployment)).toContain(OTHER_IBAN);
  await reviewRecovery(deployment.services, CONSOLE, "Holds checked");
  await purge(deployment.services);
  expect(await vaultText(deployment)).not.toContain(OTHER_IBAN);
});
