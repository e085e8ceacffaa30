import { toContent } from "../../../flow/content/fit.ts";
import type { Json } from "../../../flow/json.ts";
import { isRefusal } from "../../../flow/refusal.ts";
import { requireWalkable, type Session } from "../../core/index.ts";

/** Room for a stand-in or a few, in a run that has none left for the content itself. */
const LEAST_BYTES = 1024;

function tryCommit(session: Session, content: Json): string | undefined {
  try {
    return session.commit(content);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** Commits to what an agent has read or written: as it came if the vault can hold that, or else as near as it can. */
export function keep(session: Session, content: Json): string {
  return (
    tryCommit(session, content) ??
    tryCommit(session, toContent(requireWalkable(content))) ??
    session.commit(toContent(content, LEAST_BYTES))
  );
}
