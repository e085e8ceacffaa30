import type { StructuredPatchHunk } from "diff";

const CONTEXT = 3;
const NO_LINE_BREAK = "\\ No newline at end of file";

const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** `old` lines from `from` make way for `new` lines from `to`. */
interface Run {
  readonly from: number;
  readonly to: number;
  old: number;
  new: number;
}

/** Where the two disagree, the side whose line comes again sooner in the other waits for it. */
function findRuns(before: readonly string[], after: readonly string[]): Run[] {
  const placesIn = (lines: readonly string[]) => {
    const places = new Map<string, number>();
    for (const [place, line] of lines.entries()) places.set(line, place);
    return (line: string | undefined, from: number) => {
      const ahead = (line === undefined ? -1 : (places.get(line) ?? -1)) - from;
      return ahead > 0 ? ahead : Number.POSITIVE_INFINITY;
    };
  };
  const [aheadInBefore, aheadInAfter] = [placesIn(before), placesIn(after)];
  const runs: Run[] = [];
  let run: Run | undefined;
  for (let from = 0, to = 0; from < before.length || to < after.length; ) {
    if (before[from] === after[to]) {
      [from, to, run] = [from + 1, to + 1, undefined];
      continue;
    }
    if (!run) {
      run = { from, to, old: 0, new: 0 };
      runs.push(run);
    }
    const isRemoved = from < before.length && aheadInAfter(before[from], to) >= aheadInBefore(after[to], from);
    if (isRemoved) [from, run.old] = [from + 1, run.old + 1];
    else [to, run.new] = [to + 1, run.new + 1];
  }
  return runs;
}

/**
 * The hunks between two versions of a list's file, in linear time. The shortest diff takes time in the square of the
 * changes. This one is as short where lines are unique and keep their order, as a list's do, and is correct for any text.
 */
export function diffRows(beforeText: string, afterText: string): StructuredPatchHunk[] {
  const [before, after] = [splitLines(beforeText), splitLines(afterText)];
  const hunks: StructuredPatchHunk[] = [];
  let hunk: StructuredPatchHunk | undefined;
  function write(into: StructuredPatchHunk, mark: " " | "-" | "+", lines: readonly string[]): void {
    for (const line of lines) {
      if (line.endsWith("\n")) into.lines.push(mark + line.slice(0, -1));
      else into.lines.push(mark + line, NO_LINE_BREAK);
    }
    if (mark !== "+") into.oldLines += lines.length;
    if (mark !== "-") into.newLines += lines.length;
  }

  const runs = findRuns(before, after);
  for (const [place, run] of runs.entries()) {
    if (!hunk) {
      const lead = Math.min(CONTEXT, run.from);
      hunk = { oldStart: run.from - lead + 1, oldLines: 0, newStart: run.to - lead + 1, newLines: 0, lines: [] };
      hunks.push(hunk);
      write(hunk, " ", before.slice(run.from - lead, run.from));
    }
    const end = run.from + run.old;
    write(hunk, "-", before.slice(run.from, end));
    write(hunk, "+", after.slice(run.to, run.to + run.new));
    const next = runs[place + 1]?.from ?? Number.POSITIVE_INFINITY;
    const goesOn = next - end <= 2 * CONTEXT;
    write(hunk, " ", before.slice(end, goesOn ? next : end + CONTEXT));
    if (!goesOn) hunk = undefined;
  }
  return hunks;
}
