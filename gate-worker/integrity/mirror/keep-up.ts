import { updateMirror } from "../../../ledger/mirror/update.ts";
import type { Services } from "../../core/index.ts";
import { findMirrorFolder } from "./status.ts";
import { listTextDigests } from "./texts.ts";

/** A mirror that is further behind than this takes up to catch up is left to the next start. */
const LAST_UPDATE_MS = 10_000;

export async function keepMirrorUp(services: Services, signal: AbortSignal): Promise<void> {
  const folder = findMirrorFolder(services);
  if (folder) await updateMirror(services.log, folder, { textsOf: listTextDigests, signal });
}

/** After a process's last write, so that an orderly stop leaves nothing signed that the mirror lacks. */
export async function leaveMirrorWhole(services: Services): Promise<void> {
  await keepMirrorUp(services, AbortSignal.timeout(LAST_UPDATE_MS)).catch((error: Error) =>
    process.emitWarning(`The mirror lacks the newest events. ${error.message}`),
  );
}
