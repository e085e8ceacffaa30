import { type Client, connect } from "../client/client.ts";
import type { Run } from "../client/run.ts";

/** A classifier that answers as text-embeddings-inference's `/predict` does. */
export interface PreFilter {
  readonly url: string;
  /** Content that scores this or more is dropped. By default 0.5; above 1, scores are only recorded. */
  readonly threshold?: number | undefined;
  readonly timeoutMs?: number | undefined;
}

/** What `govern`, the proxy and the plan runtime have in common. */
export interface CallOptions {
  /** By default `connect()`, which reads `FLOWLEDGER_URL` and `FLOWLEDGER_KEY`. */
  readonly gate?: Client | undefined;
  /** May be left out if the key has the gate right on only one. */
  readonly system?: string | undefined;
  /** Whom the run acts for, by the email address that they sign in with. They cannot sign its requests. */
  readonly person?: string | undefined;
  /**
   * Your word, on the record, that all that the model is given enters the run: as the prompt, the instructions, the
   * history, a tool's result, or through `read`. Without it, or a wrapped model, the context is untrusted.
   */
  readonly context?: "complete" | undefined;
  readonly title?: string | undefined;
  readonly agentVersion?: string | undefined;
  /** How long a call waits for signatures before it answers "pending". By default not at all. */
  readonly waitForApprovalMs?: number | undefined;
  /**
   * What a call does while the gate is down. By default it is blocked. With `proceed-if-observed` it runs if the gate
   * last told this process that the system only observes. The calls are reported as a gap once the gate is back.
   */
  readonly whenDown?: "block" | "proceed-if-observed" | undefined;
  readonly preFilter?: PreFilter | undefined;
  /** Finds the outside reference, such as the bank's, in a tool's result. */
  readonly reference?: ((tool: string, result: unknown) => string | undefined) | undefined;
  /** Gets a line for each block, with its link in the explorer. By default standard error. */
  readonly log?: ((line: string) => void) | undefined;
}

export type Settings<Options extends CallOptions = CallOptions> = Options & {
  readonly gate: Client;
  readonly log: (line: string) => void;
};

export function resolveSettings<Options extends CallOptions>(options: Options): Settings<Options> {
  const log = options.log ?? ((line: string) => console.error(`flowledger: ${line}`));
  return { ...options, gate: options.gate ?? connect(), log };
}

export function openRun(
  { gate, system, person, title, agentVersion, context }: Settings,
  details: { readonly conversation?: string | undefined; readonly model?: string | undefined },
): Promise<Run> {
  return gate.open({ system, person, title, agentVersion, context, ...details });
}
