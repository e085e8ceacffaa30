import type { MigrationProgress } from "../db/migrate.ts";
import { counted } from "../flow/wording.ts";
import { processTerminal } from "./terminal.ts";

const PAUSE_MS = 2000;

/** In lines and not as a bar, since a migration is mostly watched through the log of a job or a container. */
export function showMigration(): MigrationProgress {
  let last = { line: "", what: "", at: 0 };
  return (what, done, total) => {
    const line = total ? `${what}, ${Math.floor((100 * (done ?? 0)) / total)}% of ${counted(total, "event")}` : what;
    const isDue = what !== last.what || done === total || performance.now() > last.at + PAUSE_MS;
    if (!isDue || line === last.line) return;
    last = { line, what, at: performance.now() };
    processTerminal.note(line);
  };
}
