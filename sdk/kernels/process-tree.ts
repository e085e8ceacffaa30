import { execFile } from "node:child_process";
import { promisify } from "node:util";

interface Row {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly bytes: number;
}

async function livingProcesses(): Promise<Row[]> {
  const columns = ["pid", "ppid", "pgid", "rss", "stat"].flatMap((name) => ["-o", `${name}=`]);
  const { stdout } = await promisify(execFile)("ps", ["-A", ...columns], { maxBuffer: 64 * 1024 * 1024 });
  return stdout.split("\n").flatMap((line) => {
    const [pid, parent, group, kibibytes, state] = line.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), bytes: Number(kibibytes) * 1024 };
  });
}

/** A process that leads a session of its own, and all that descends from it. */
export class ProcessTree {
  /** Its own process group, and those that its descendants have moved into. */
  #groups: Set<number>;

  constructor(leader: number) {
    this.#groups = new Set([leader]);
  }

  /** Looks again, and gives the memory that the tree holds, or nothing once it has no process left. */
  async survey(): Promise<number | undefined> {
    const rows = await livingProcesses();
    const groups = new Set(this.#groups);
    const members = new Map<number, Row>();
    for (let known = -1; known < members.size; ) {
      known = members.size;
      for (const row of rows) {
        if (!groups.has(row.group) && !members.has(row.parent)) continue;
        members.set(row.pid, row);
        groups.add(row.group);
      }
    }
    // An empty group is forgotten, since its number may be given to a stranger.
    this.#groups = new Set([...members.values()].map(({ group }) => group));
    return members.size === 0 ? undefined : [...members.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  signal(signal: NodeJS.Signals): void {
    for (const group of this.#groups) {
      try {
        process.kill(-group, signal);
      } catch {
        // It has ended since the survey.
      }
    }
  }

  /** Asks the tree to end, and kills what is left after `graceMs`. */
  async end(graceMs: number): Promise<void> {
    const isAlive = () =>
      this.survey().then(
        (bytes) => bytes !== undefined,
        () => true,
      );
    const deadline = Date.now() + graceMs;
    if (!(await isAlive())) return;
    this.signal("SIGTERM");
    while ((await isAlive()) && Date.now() < deadline + graceMs) {
      if (Date.now() >= deadline) this.signal("SIGKILL");
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    this.signal("SIGKILL");
  }
}
