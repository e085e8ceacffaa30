import clsx from "clsx";
import { parsePatch } from "diff";
import { Untrusted } from "../ui/untrusted.tsx";

const LOOKS: Record<string, string> = { "+": "bg-ok-soft", "-": "bg-danger-soft", "\\": "text-muted" };

/** Every changed line, however many: a signer must be able to see all that they sign. */
export function DiffView({ diff }: { diff: string }) {
  return parsePatch(diff).map(({ oldFileName, newFileName, hunks }) => {
    const [isNew, isDeleted] = [oldFileName, newFileName].map((name) => name === "/dev/null");
    return (
      <div key={`${oldFileName} ${newFileName}`} className="border-t first:border-t-0">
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
  });
}
