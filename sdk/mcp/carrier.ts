import {
  type Client,
  LOG_LEVEL_META_KEY,
  type LoggingLevel,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { computePin } from "../../flow/content/pin.ts";
import type { Json } from "../../flow/json.ts";
import { errorMessage } from "../../flow/wording.ts";
import { Blocked } from "../calls/blocked.ts";
import type { Context } from "../calls/context.ts";
import { isObserved } from "../calls/gaps.ts";
import { makeCall } from "../calls/make-call.ts";
import type { Settings } from "../calls/options.ts";
import type { Outcome } from "../calls/perform.ts";
import { toContent } from "../client/content.ts";
import { claimedLabel } from "./claimed-label.ts";
import type { Flight } from "./flight.ts";
import type { Link } from "./link.ts";
import { revealNumbers } from "./long-numbers.ts";
import { findProtocolError } from "./upstream.ts";
import type { Watch } from "./watch.ts";

/** Why a request has no result, in words that may go to the model as they are. */
export class Withheld extends Error {}

export interface Sending {
  readonly client: Client;
  readonly watch: Watch;
  readonly _meta: Record<string, unknown> | undefined;
}

/** A request that takes the model's text to a server, as the policy knows it. */
export interface Errand<Input, Result> {
  readonly tool: string;
  readonly input: Input;
  readonly link: Link;
  /** Doing it twice does no more than doing it once. */
  readonly isRepeatable: boolean;
  send(allowed: Input, sending: Sending): Promise<Result>;
  record?(result: Result): Pick<Outcome, "status" | "content">;
}

const UNANSWERED = "The server gave no answer, so this call may have run. Check that before you make it again.";
const RETRIED =
  "Not run again: the same call reached the server and got no answer, so it may have run. " +
  "Check that first. If you make it once more, it will run.";

/** Whether a request may have reached the server, although no answer came. */
function isUnanswered(error: unknown): boolean {
  if (error instanceof SdkHttpError) return [502, 504].includes(error.status);
  if (error instanceof SdkError)
    return [SdkErrorCode.ConnectionClosed, SdkErrorCode.RequestTimeout].includes(error.code);
  // How `fetch` fails once it has a connection.
  const code = error instanceof TypeError ? (error.cause as { code?: string } | undefined)?.code : undefined;
  return /^(?:ECONNRESET|EPIPE|UND_ERR_(?:SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT))$/.test(code ?? "");
}

/** Takes requests to servers. None goes before the gate has allowed it, and no answer comes back before it is recorded. */
export class Carrier {
  /** The level that a client of the older protocol has set. Until then it gets all logs. */
  level: LoggingLevel = "debug";
  readonly #settings: Settings;
  readonly #context: Context;
  /** Calls that reached a server and were cut off. A client that timed out retries blindly, and would pay twice. */
  readonly #cutOff = new Set<string>();

  constructor(settings: Settings, context: Context) {
    this.#settings = settings;
    this.#context = context;
  }

  /** Throws the server's own error, or a `Withheld`. */
  async carry<Input, Result>(flight: Flight, errand: Errand<Input, Result>): Promise<Result> {
    const { tool, input, link, isRepeatable } = errand;
    const identity = isRepeatable ? undefined : computePin(toContent([tool, input]));
    if (identity && this.#cutOff.delete(identity) && !isObserved(this.#settings)) throw new Withheld(RETRIED);
    await link.step().catch((error) => {
      this.#settings.log(errorMessage(error));
      throw new Withheld("The server is not available.");
    });

    const call = { tool, input, signal: flight.signal, context: this.#context };
    const { result, content, repeated } = await makeCall(this.#settings, call, (allowed) =>
      this.#send(flight, errand, allowed as Input, identity),
    ).catch((error) => {
      if (!(error instanceof Blocked)) throw error;
      const page = error.decision?.request?.url;
      throw new Withheld(page ? `${error.message} It is signed at ${page}` : error.message);
    });
    if (repeated) throw new Withheld(`This call has run already. Its result was: ${JSON.stringify(content)}`);
    if (result instanceof Error) throw result;
    return result as Result;
  }

  async #send<Input, Result>(flight: Flight, errand: Errand<Input, Result>, allowed: Input, identity?: string) {
    const { link, send, record } = errand;
    const noteCutOff = () => identity && this.#cutOff.add(identity);
    // At once, since the retry follows the cancellation on its heels.
    flight.signal.addEventListener("abort", noteCutOff);
    flight.link = link;
    try {
      const result = await link.ask((client, watch) =>
        send(allowed, { client, watch, _meta: this.#chooseMeta(flight, client) }),
      );
      return { status: "ok", result, stricter: claimedLabel(result as Json), ...record?.(result) } satisfies Outcome;
    } catch (error) {
      // No outcome is reported then, since "error" would tell an auditor that nothing happened.
      if (flight.signal.aborted || isUnanswered(error)) {
        noteCutOff();
        throw new Withheld(UNANSWERED);
      }
      const result = findProtocolError(error) ?? new Withheld(errorMessage(error));
      const { message } = result;
      const data = result instanceof ProtocolError ? revealNumbers(result.data) : undefined;
      return {
        status: "error",
        result,
        content: toContent(data === undefined ? message : { message, data }),
      } satisfies Outcome;
    }
  }

  /** Unless the system only observes, the client's own `_meta` stays behind: it would be a way around the gate. */
  #chooseMeta(flight: Flight, client: Client): Sending["_meta"] {
    const level = flight.isModern ? flight.level : this.level;
    const asksForLogs = level && client.getProtocolEra() === "modern" && client.getServerCapabilities()?.logging;
    const meta = {
      ...(isObserved(this.#settings) && flight.meta),
      ...(asksForLogs && { [LOG_LEVEL_META_KEY]: level }),
    };
    return Object.keys(meta).length > 0 ? meta : undefined;
  }
}
