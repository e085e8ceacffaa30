import { createRoute, type OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { parseExact, stringifyExact } from "../../../flow/content/exact-json.ts";
import { Refusal } from "../../../flow/refusal.ts";
import { readKeyDate } from "../../../flow/wire/dated-key.ts";
import { KEY_LIFE_DAYS } from "../../../ledger/store/idempotency.ts";
import type { Repeatable } from "../gate/gate.ts";
import type { Ticket } from "./admission.ts";
import { problemSchema } from "./problem.ts";

/** `key` is the id of the key that the request was sent with. */
export type ApiEnvironment = { Variables: { key: string; ticket: Ticket } };
export type Api = OpenAPIHono<ApiEnvironment>;

/** Who sends a write, and how a repeat of it is known. */
export interface Caller {
  readonly actor: string;
  readonly repeatable?: Repeatable | undefined;
  /** The size of the request, which counts against the queue while it waits. */
  readonly bytes: number;
}

const IDEMPOTENCY_KEY_LENGTH = 255;

const idempotencyHeader = z.object({
  "Idempotency-Key": z
    .string()
    .max(IDEMPOTENCY_KEY_LENGTH)
    .optional()
    .describe(
      `A repeat writes nothing. It gets the first reply for at least ${KEY_LIFE_DAYS} days, and may be refused after that. ` +
        "Prefer the form flowledger-SECONDS-RANDOM, with the Unix time of the first attempt: such a key leaves nothing behind",
    ),
});

export function parsed<Schema extends z.ZodType>(schema: Schema, input: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const where = issue?.path.length ? ` at ${issue.path.join(".")}` : "";
  throw new Refusal("invalid", `${what} is wrong${where}: ${issue?.message.slice(0, 500)}`);
}

interface Description<Params, Reply> {
  /** Below `/v1`, with `{name}` for each parameter. */
  readonly path: string;
  readonly summary: string;
  readonly params: Params;
  readonly reply: Reply;
}

export const NO_PARAMS = z.object({});

const jsonOf = (schema: z.ZodType, type = "application/json") => ({ content: { [type]: { schema } } });

function describe(
  api: Api,
  method: "get" | "post" | "put",
  route: Description<z.ZodObject, z.ZodType>,
  request: object,
): string {
  const responses = {
    200: { description: "Done", ...jsonOf(route.reply) },
    default: { description: "Refused", ...jsonOf(problemSchema, "application/problem+json") },
  };
  const { path, summary, params } = route;
  api.openAPIRegistry.registerPath(createRoute({ method, path, summary, request: { params, ...request }, responses }));
  return path.replaceAll(/\{(\w+)\}/g, ":$1");
}

function bodyOf(text: string): unknown {
  try {
    return text === "" ? {} : parseExact(text);
  } catch (error) {
    throw new Refusal("invalid", `The body is not JSON: ${(error as Error).message.slice(0, 200)}`);
  }
}

/** `headers` are those of the reply. */
function callerOf(context: Context<ApiEnvironment>, text: string, headers: Record<string, string>): Caller {
  const actor = context.get("key");
  const bytes = text.length;
  const key = context.req.header("idempotency-key");
  if (key === undefined) return { actor, bytes };
  if (key === "" || key.length > IDEMPOTENCY_KEY_LENGTH) {
    throw new Refusal("invalid", `An Idempotency-Key has 1 to ${IDEMPOTENCY_KEY_LENGTH} characters.`);
  }
  // One sender at most is told "false", so only that one runs the tool.
  headers["idempotent-replayed"] = "false";
  const onRepeat = () => {
    headers["idempotent-replayed"] = "true";
  };
  const [request, expiry] = [`${context.req.path}\n${text}`, { date: readKeyDate(key) }];
  return { actor, bytes, repeatable: { key: `${actor} ${key}`, request, expiry, onRepeat } };
}

/** A plain record, which reaches Node as it is. The context would make a `Headers` of it, at a cost to each decision. */
const makeHeaders = (): Record<string, string> => ({ "content-type": "application/json" });

function answer(context: Context<ApiEnvironment>, reply: unknown, headers = makeHeaders()): Response {
  const text = stringifyExact(reply as object);
  context.get("ticket").holdReply(text.length);
  return new Response(text, { headers });
}

/** A write: JSON in, JSON out, described in the OpenAPI document by the schemas that check it. */
export function post<Params extends z.ZodObject, Body extends z.ZodType, Reply extends z.ZodType>(
  api: Api,
  route: Description<Params, Reply> & {
    readonly body: Body;
    /** In place of the schema, where a union's own message would not name the cause. */
    readonly check?: (body: unknown) => z.output<Body>;
  },
  handle: (caller: Caller, params: z.output<Params>, body: z.output<Body>) => Promise<z.input<Reply>>,
): void {
  api.post(describe(api, "post", route, { headers: idempotencyHeader, body: jsonOf(route.body) }), async (context) => {
    const params = parsed(route.params, context.req.param(), "The path");
    const text = await readBody(context);
    const body = route.check ? route.check(bodyOf(text)) : parsed(route.body, bodyOf(text), "The body");
    const headers = makeHeaders();
    return answer(context, await handle(callerOf(context, text, headers), params, body), headers);
  });
}

const FILE_TYPES = ["text/csv", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"];

/** Replaces something by a file, or by the same in JSON. `handle` reads the body itself, once it has checked the key. */
export function putFile<Params extends z.ZodObject, Reply extends z.ZodType>(
  api: Api,
  route: Description<Params, Reply> & { readonly body: z.ZodType },
  handle: (key: string, params: z.output<Params>, request: Request) => Promise<z.input<Reply>>,
): void {
  const files = FILE_TYPES.map((type) => [type, { schema: { type: "string", format: "binary" } }]);
  const body = { content: { ...jsonOf(route.body).content, ...Object.fromEntries(files) } };
  api.put(describe(api, "put", route, { body }), async (context) => {
    const params = parsed(route.params, context.req.param(), "The path");
    return answer(context, await handle(context.get("key"), params, context.req.raw));
  });
}

export function get<Params extends z.ZodObject, Query extends z.ZodObject, Reply extends z.ZodType>(
  api: Api,
  route: Description<Params, Reply> & { readonly query: Query },
  handle: (
    key: string,
    params: z.output<Params>,
    query: z.output<Query>,
    signal: AbortSignal,
  ) => Promise<z.input<Reply>>,
): void {
  api.get(describe(api, "get", route, { query: route.query }), async (context) => {
    const params = parsed(route.params, context.req.param(), "The path");
    const query = parsed(route.query, context.req.query(), "The query");
    return answer(context, await handle(context.get("key"), params, query, context.req.raw.signal));
  });
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

async function readBody(context: Context): Promise<string> {
  const bytes = await context.req.arrayBuffer();
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Refusal("invalid", "The body is not UTF-8.");
  }
}
