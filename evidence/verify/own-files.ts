import type { PackFiles } from "../archive/files.ts";
import { isAnchorCopy, isEventsFile, PATHS } from "../pack/manifest.ts";
import type { AttachmentCheck } from "./attachment-check.ts";

/** Answers for the pack's own files, so that one which merely lies in their folders is named as unchecked. */
export function ownFiles(files: PackFiles): AttachmentCheck {
  const fixed = Object.values(PATHS).filter((path) => typeof path === "string");
  const paths = [...fixed, ...[...files.keys()].filter((path) => isEventsFile(path) || isAnchorCopy(path))];
  return {
    paths,
    fold(event) {
      if (event.type === "tree.changed") paths.push(PATHS.policy(event.body.policy));
    },
    finish: () => [],
  };
}
