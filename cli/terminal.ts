import cliProgress from "cli-progress";

/** Where a command's words go. Through a server, they are carried back to the command's own process. */
export interface Terminal {
  /** A line of standard output. */
  print(line: string): void;
  /** A line of standard error. */
  note(line: string): void;
  /** A bar on standard error, where that is a terminal. It ends when `done` reaches `total`. */
  progress(what: string, done: number, total: number): void;
}

let bar: cliProgress.SingleBar | undefined;

function stopBar(): void {
  bar?.stop();
  bar = undefined;
}

export const processTerminal: Terminal = {
  print(line) {
    if (process.stdout.isTTY) stopBar();
    process.stdout.write(`${line}\n`);
  },
  note(line) {
    stopBar();
    process.stderr.write(`${line}\n`);
  },
  progress(what, done, total) {
    if (!bar) {
      bar = new cliProgress.SingleBar({ format: "{what} [{bar}] {value}/{total}", clearOnComplete: true });
      bar.start(total, done, { what });
    }
    bar.setTotal(total);
    bar.update(done, { what });
    if (done >= total) stopBar();
  },
};

process.once("exit", stopBar);
