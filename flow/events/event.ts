import { z } from "zod";
import { ANCHORING_GOVERNANCE_EVENTS, ANCHORING_OPERATION_EVENTS } from "./anchoring.ts";
import { AUDIT_EVENTS } from "./audit.ts";
import { CALL_EVENTS } from "./call.ts";
import { CASE_EVENTS } from "./cases.ts";
import { CHANGE_GOVERNANCE_EVENTS, CHANGE_OPERATION_EVENTS } from "./change.ts";
import { COMPLIANCE_GOVERNANCE_EVENTS, COMPLIANCE_OPERATION_EVENTS } from "./compliance.ts";
import { LOGIN_EVENTS } from "./logins.ts";
import { LOOSENING_EVENTS } from "./loosening.ts";
import { REPORTER_EVENTS, SERVER_EVENTS } from "./operations.ts";
import { PEOPLE_EVENTS } from "./people.ts";
import { RECOVERY_EVENTS } from "./recovery.ts";
import { REQUEST_EVENTS, SIGNING_OPERATION_EVENTS } from "./request.ts";
import { ROUTINE_EVENTS } from "./routine.ts";
import { RUN_EVENTS } from "./run.ts";
import { digest, index, principal, time } from "./scalars.ts";
import { SYSTEM_EVENTS } from "./system.ts";
import { VALUE_EVENTS } from "./value.ts";

/** Every event type's body, by the kind of stream that it belongs to. */
export const BODIES_BY_STREAM = {
  run: { ...RUN_EVENTS, ...VALUE_EVENTS, ...CALL_EVENTS, ...REQUEST_EVENTS },
  governance: {
    ...SYSTEM_EVENTS,
    ...PEOPLE_EVENTS,
    ...ANCHORING_GOVERNANCE_EVENTS,
    ...COMPLIANCE_GOVERNANCE_EVENTS,
    ...CHANGE_GOVERNANCE_EVENTS,
    ...LOOSENING_EVENTS,
    ...RECOVERY_EVENTS,
    ...CASE_EVENTS,
  },
  routine: ROUTINE_EVENTS,
  operations: {
    ...SERVER_EVENTS,
    ...LOGIN_EVENTS,
    ...AUDIT_EVENTS,
    ...SIGNING_OPERATION_EVENTS,
    ...ANCHORING_OPERATION_EVENTS,
    ...COMPLIANCE_OPERATION_EVENTS,
    ...CHANGE_OPERATION_EVENTS,
  },
  reporter: REPORTER_EVENTS,
};

export const BODIES = {
  ...BODIES_BY_STREAM.run,
  ...BODIES_BY_STREAM.governance,
  ...BODIES_BY_STREAM.routine,
  ...BODIES_BY_STREAM.operations,
  ...BODIES_BY_STREAM.reporter,
};

export type EventType = keyof typeof BODIES;
export type RunEventType = keyof typeof BODIES_BY_STREAM.run;
export type RoutineEventType = keyof typeof BODIES_BY_STREAM.routine;
/** Those that need a permit, and change the governance state. */
export type GovernanceEventType = keyof typeof BODIES_BY_STREAM.governance | RoutineEventType;
export type OperationEventType = keyof typeof BODIES_BY_STREAM.operations;

export type Body<Type extends EventType> = z.infer<(typeof BODIES)[Type]>;

/** An event before the log has given it a place. */
export type Draft<Type extends EventType = EventType> = {
  [T in Type]: { readonly type: T; readonly stream: string; readonly actor: string; readonly body: Body<T> };
}[Type];

export type Event<Type extends EventType = EventType> = Draft<Type> & {
  readonly v: 1;
  readonly index: number;
  readonly time: string;
  readonly seq: number;
  readonly prev: string | null;
};

const envelope = z.strictObject({
  v: z.literal(1),
  type: z.string(),
  body: z.unknown(),
  index,
  time,
  stream: z.string(),
  seq: index,
  prev: digest.nullable(),
  actor: principal,
});

const matchStreams = (kind: string) => (kind === "routine" ? /^(routine|governance)$/ : new RegExp(`^${kind}(/|$)`));

/** Each type's whole entry. It is compiled when the type first comes, which makes it ten times as fast. */
const compiled = new Map<unknown, z.ZodType>();

function entrySchemaOf(type: unknown): z.ZodType | undefined {
  if (compiled.has(type) || typeof type !== "string") return compiled.get(type);
  for (const [kind, bodies] of Object.entries<Record<string, z.ZodType>>(BODIES_BY_STREAM)) {
    const body = Object.hasOwn(bodies, type) ? bodies[type] : undefined;
    const stream = z.string().regex(matchStreams(kind));
    if (body) compiled.set(type, z.compile(envelope.extend({ stream, body })));
  }
  return compiled.get(type);
}

/** What is wrong with a leaf's entry as an event, if anything. */
export function findEventFault(entry: unknown): string | undefined {
  const whole = entrySchemaOf((entry as { readonly type?: unknown } | null)?.type);
  if (whole && z.validate(whole, entry)) return undefined;
  const outer = envelope.safeParse(entry);
  if (!outer.success) return `its envelope is malformed at ${outer.error.issues[0]?.path.join(".")}`;
  const { type, stream, body } = outer.data;
  const kind = stream.split("/", 1)[0] ?? "";
  if (!Object.hasOwn(BODIES_BY_STREAM, kind)) return "its stream is of no known kind";
  const [, bodies] =
    Object.entries<Record<string, z.ZodType>>(BODIES_BY_STREAM).find(
      ([own, bodies]) => Object.hasOwn(bodies, type) && matchStreams(own).test(stream),
    ) ?? [];
  const schema = bodies?.[type];
  if (!schema) return `its type does not belong in a ${kind} stream`;
  const inner = schema.safeParse(body);
  return inner.success ? undefined : `its body is malformed at ${inner.error.issues[0]?.path.join(".")}`;
}

/** For a leaf that was checked against our own tree. Leaves from elsewhere go through `faultOf` first. */
export const assumeEvent = (leaf: { readonly entry: unknown }): Event => leaf.entry as Event;

export const isRunEvent = (event: Event): event is Event<RunEventType> =>
  Object.hasOwn(BODIES_BY_STREAM.run, event.type);

export const isRoutineType = (type: EventType): type is RoutineEventType =>
  Object.hasOwn(BODIES_BY_STREAM.routine, type);

export const isGovernanceEvent = (event: Event): event is Event<GovernanceEventType> =>
  Object.hasOwn(BODIES_BY_STREAM.governance, event.type) || isRoutineType(event.type);
