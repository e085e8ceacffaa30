import { fitTranscribed, toContent } from "../../../../flow/content/fit.ts";
import { computePin } from "../../../../flow/content/pin.ts";
import { isRefusal } from "../../../../flow/refusal.ts";
import { hashContent } from "../../../../ledger/write/hash-content.ts";
import { ask, type Line } from "../../threads/line.ts";
import type { Task } from "../../threads/threads.ts";
import { examineScript, indexRun } from "./examine-script.ts";
import type { Job, Supply } from "./job.ts";
import { forgetAll } from "./replica.ts";
import type { Refused } from "./script.ts";

const connect = (line: Line): Supply => ({
  events: (from) => ask(line, "events", from),
  has: (commitment) => ask(line, "has", commitment),
  content: (commitment) => ask(line, "content", commitment),
  rows: (list, from) => ask(line, "rows", list, from),
  policy: (digest) => ask(line, "policy", digest),
});

function run(job: Job, supply: Supply): unknown {
  switch (job.kind) {
    case "examine":
      return examineScript(job.setting, job.script, supply);
    case "index":
      return indexRun(job.setting, job.run, supply);
    case "hash":
      return job.contents.map((content) => hashContent(content));
    case "pin":
      return [computePin(job.content)];
    case "fit":
      return [toContent(job.content)];
    case "fit-arguments":
      return fitTranscribed(job.transcribed);
    case "forget":
      return forgetAll();
  }
}

/** The program of the threads that examine content. A job that asks for nothing has no line. */
export default function work({ job, line }: Task<Job>): unknown {
  try {
    return run(job, connect(line as Line));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { refusal: { code: error.code, message: error.message } } satisfies Refused;
  } finally {
    line?.port.close();
  }
}
