import { z } from "zod";
import { runId } from "../../../flow/events/scalars.ts";
import type { Services, Session, Written } from "../../core/index.ts";
import { type Api, post } from "../../core/index.ts";

export const RUN_PARAMS = z.object({ run: runId });

export const indexParam = z
  .string()
  .regex(/^\d{1,15}$/)
  .transform(Number);

/** A route that gives one command to a run: `work` at the head, and `reply` from what it wrote. */
export function runPost<Body extends z.ZodType, Reply extends z.ZodType>(
  api: Api,
  { gate }: Services,
  route: { readonly path: string; readonly summary: string; readonly body: Body; readonly reply: Reply },
  work: (session: Session, run: string, body: z.output<Body>) => void,
  reply: (written: Written) => z.input<Reply>,
): void {
  post(api, { ...route, path: `/runs/{run}/${route.path}`, params: RUN_PARAMS }, (caller, { run }, body) =>
    gate.inRun({ run, work: (session) => work(session, run, body), reply, ...caller }),
  );
}
