import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseError } from "./error.ts";

/** Names the server that the embedded database was moved to. It is written before that server has the log. */
export const movedFile = (folder: string): string => join(folder, "moved");

export const embeddedFolder = (folder: string): string => join(folder, "database");

export function movedTo(folder: string): string | undefined {
  return existsSync(movedFile(folder)) ? readFileSync(movedFile(folder), "utf8").trim() : undefined;
}

/** Two databases that both went on under one set of keys would be a fork. */
export function refuseIfMoved(folder: string): void {
  const target = movedTo(folder);
  if (target === undefined) return;
  throw new DatabaseError(
    "moved",
    existsSync(embeddedFolder(folder))
      ? `The move of this log to ${target} was cut short. Run "flowledger move" again.`
      : `This log has moved to Postgres, at ${target}. Set DATABASE_URL.`,
  );
}
