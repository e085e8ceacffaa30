import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";

const SIZE = "size=4g";
/** What is left for the ballast to fill, and for whatever is written meanwhile. */
const SLACK_BYTES = 64 * 2 ** 20;

/** A folder that is a file system of its own, where this process may mount one, so that it can really be full. */
export class Disk {
  readonly path: string;
  readonly canFill: boolean;

  constructor(path: string) {
    this.path = path;
    mkdirSync(path, { mode: 0o755 });
    this.canFill = spawnSync("mount", ["-t", "tmpfs", "-o", `${SIZE},mode=755`, "tmpfs", path]).status === 0;
  }

  /** Shrinks it, and writes until the kernel answers ENOSPC. Call it again to take what has been freed since. */
  fill(): void {
    const { blocks, bfree, bsize } = statfsSync(this.path);
    if (bfree * bsize > 2 * SLACK_BYTES) this.#remount(`size=${(blocks - bfree) * bsize + SLACK_BYTES}`);
    const ballast = Buffer.alloc(2 ** 20);
    try {
      for (;;) appendFileSync(join(this.path, "ballast"), ballast);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    }
  }

  free(): void {
    this.#remount(SIZE);
    rmSync(join(this.path, "ballast"));
  }

  unmount(): void {
    if (this.canFill) spawnSync("umount", ["--lazy", this.path]);
  }

  #remount(size: string): void {
    execFileSync("mount", ["-o", `remount,${size}`, this.path]);
  }
}
