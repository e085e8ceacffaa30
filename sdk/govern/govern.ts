import { Blocked } from "../calls/blocked.ts";
import { resolveSettings } from "../calls/options.ts";
import { screen } from "../calls/pre-filter.ts";
import { type CallDetails, describeTools, listExecutors, type Tools } from "../calls/tools.ts";
import { toContent } from "../client/content.ts";
import type { Run } from "../client/run.ts";
import { Turn, type TurnOptions } from "./turn.ts";

export type GovernOptions = TurnOptions;

type GovernedTools<Given extends Tools> = {
  [Name in keyof Given]: Given[Name] extends (input: infer Input, ...rest: never[]) => infer Result
    ? (...call: unknown extends Input ? [Input?, CallDetails?] : [Input, CallDetails?]) => Promise<Awaited<Result>>
    : Given[Name];
};

export interface Governed<Given extends Tools> {
  /** The same tools, each behind the gate. A call that gives no result throws `Blocked`. */
  readonly tools: GovernedTools<Given>;
  /** Enters text that the model is about to be shown, such as a retrieved document, and gives it back. */
  read<Content>(content: Content, source?: string): Promise<Content>;
  /** Records the model's reply, as text or as messages, so that it is no stranger's when it comes back as history. */
  said(reply: string | readonly unknown[]): Promise<void>;
  /** Runs the call that a request holds, if it has been signed, and gives the tool's result. */
  resume(request: number): Promise<unknown>;
  run(): Promise<Run>;
  /** Ends the conversation for good, and withdraws its requests. */
  close(): Promise<void>;
}

/** Puts tools behind the gate for one turn of one conversation. The run is opened when it is first needed. */
export function govern<Given extends Tools>(tools: Given, options: GovernOptions = {}): Governed<Given> {
  const settings = resolveSettings(options);
  const turn = new Turn(settings, listExecutors(tools));
  const { context } = turn;
  context.add(describeTools(tools));

  const governed = Object.entries(tools).map(([name, tool]) => {
    const execute = (input: unknown, details?: CallDetails) => turn.call(name, input, details);
    return [name, typeof tool === "function" ? execute : { ...tool, execute }];
  });
  const run = () => context.level((opened) => opened);

  return {
    tools: Object.fromEntries(governed),
    async read(given, source = "user.attachment") {
      const content = toContent(given);
      // Calls that are made meanwhile wait their turn, so none is decided before this has entered.
      const screening = await context.after(async () => {
        const screened = await screen(settings.preFilter, content);
        context.add([{ source, content, screening: screened }]);
        return screened;
      });
      await run();
      if (screening?.dropped) throw new Blocked("dropped");
      return given;
    },
    async said(reply) {
      turn.hear(typeof reply === "string" ? [{ role: "assistant", content: reply }] : reply, true);
      await run();
    },
    resume: (request) => turn.resume(request),
    run,
    close: () => context.level(async (opened) => void (await opened.close())),
  };
}
