import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/**
 * Whether a command succeeded. Its output goes to standard error, which keeps `--json` output clean.
 * @param {string} command
 * @param {string[]} args
 */
export function succeeds(command, ...args) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
  return (
    spawnSync(command, args, { cwd: ROOT, env, stdio: ["ignore", 2, 2], shell: process.platform === "win32" })
      .status === 0
  );
}

/**
 * @param {string} command
 * @param {string[]} args
 */
export function run(command, ...args) {
  if (succeeds(command, ...args)) return;
  console.error(`"${command} ${args.join(" ")}" failed.`);
  process.exit(1);
}
