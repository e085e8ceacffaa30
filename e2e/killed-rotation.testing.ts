// Rotates a data folder's secret as the command does, and is killed once a part of the content is rewritten.

import { openDatabase } from "../db/open.ts";
import { openServices } from "../gate-worker/core/open-services.ts";
import { beginRotation } from "../gate-worker/integrity/secret/begin.ts";
import { finishRotation } from "../gate-worker/integrity/secret/finish.ts";

const [folder, url] = process.argv.slice(2);
const database = await openDatabase({ folder, url });
const services = await openServices({ folder, database, publicUrl: "http://localhost:4400" });
await beginRotation(services);
await finishRotation(services, { onStep: ({ share }) => share > 0.4 && process.kill(process.pid, "SIGKILL") });
