import clsx from "clsx";
import { parsePatch, type StructuredPatch } from "diff";
import { Untrusted } from "../ui/untrusted.tsx";
import { Pager } from "./pager.tsx";

const LOOKS: Record<string, string> = { "+": "bg-ok-soft", "-": "bg-danger-soft", "\\": "text-muted" };

/** A whole policy fits on one page. Only a large change to a list needs more. */
const LINES_PER_PAGE = 2000;

/** The files and hunks that have lines from `first` up to `until`, counted through the whole diff. */
function slicePatches(patches: readonly StructuredPatch[], first: number, until: number): StructuredPatch[] {
  let passed = 0;
  return patches.flatMap((patch) => {
    const hunks = patch.hunks.flatMap((hunk) => {
      const start = passed;
      passed += hunk.lines.length;
      if (passed <= first || start >= until) return [];
      const from = Math.max(0, first - start);
      const skipped = hunk.lines.slice(0, from).filter((line) => line.startsWith(" ") || line.startsWith("+")).length;
      return [{ ...hunk, newStart: hunk.newStart + skipped, lines: hunk.lines.slice(from, until - start) }];
    });
    return hunks.length > 0 || patch.hunks.length === 0 ? [{ ...patch, hunks }] : [];
  });
}

interface DiffViewProps {
  diff: string;
  page: number;
  path: string;
  parameters: Record<string, string>;
}

/** Every changed line, however many: a signer must be able to see all that they sign. */
export function DiffView({ diff, page: asked, ...address }: DiffViewProps) {
  const patches = parsePatch(diff);
  const total = patches.flatMap(({ hunks }) => hunks).reduce((sum, { lines }) => sum + lines.length, 0);
  const page = Math.max(1, Math.min(asked, Math.ceil(total / LINES_PER_PAGE)));
  const pager = total > LINES_PER_PAGE && (
    <Pager page={page} perPage={LINES_PER_PAGE} total={total} what="This diff has several pages. Lines" {...address} />
  );
  return (
    <>
      {pager}
      {slicePatches(patches, (page - 1) * LINES_PER_PAGE, page * LINES_PER_PAGE).map((patch) => (
        <FileDiff key={`${patch.oldFileName} ${patch.newFileName}`} {...patch} />
      ))}
    </>
  );
}

function FileDiff({ oldFileName, newFileName, hunks }: StructuredPatch) {
  const [isNew, isDeleted] = [oldFileName, newFileName].map((name) => name === "/dev/null");
  return (
    <div className="border-t first:border-t-0">
      <h3 className="bg-sunken px-4 py-1.5 font-medium font-mono text-xs">
        {(isDeleted ? oldFileName : newFileName)?.slice(2)}
        {(isNew || isDeleted) && <span className="ml-2 font-sans text-muted">{isNew ? "created" : "deleted"}</span>}
      </h3>
      {hunks.map(({ oldStart, newStart, lines }) => (
        <div key={oldStart} className="border-t pb-1 font-mono text-xs leading-relaxed">
          <p className="px-4 py-1 font-sans text-muted">From line {newStart}</p>
          {lines.map((line, place) => (
            <p key={place} className={clsx("flex gap-2 px-4", LOOKS[line.charAt(0)])}>
              <span className="w-2 shrink-0">{line.charAt(0)}</span>
              <Untrusted className="min-w-0 whitespace-pre-wrap">{line.slice(1).replace(/\r$/, "")}</Untrusted>
            </p>
          ))}
        </div>
      ))}
    </div>
  );
}
