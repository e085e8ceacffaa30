import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Event } from "../../../flow/events/event.ts";
import { governanceView } from "../../../flow/governance/view.ts";
import { Refusal } from "../../../flow/refusal.ts";
import type { Services } from "../../core/index.ts";

const SETTING = "webhook";
const SECRET_BYTES = 32;
const LONGEST_ADDRESS = 2048;
const LOOPBACK = new Set(["localhost", "127.0.0.1", "[::1]"]);

const format = z.enum(["standard", "slack"]);
export type Format = z.infer<typeof format>;

/** A Slack address is itself a secret, so both are kept in the vault. */
const kept = z.object({ url: z.string(), secret: z.string() });

export interface Endpoint extends z.infer<typeof kept> {
  readonly format: Format;
  readonly set: Event<"setting.changed">;
  /** The event since which there has been an endpoint without a break. Nothing before it is announced. */
  readonly since: number;
}

const setting = governanceView(
  "systems",
  (): { inForce?: Pick<Endpoint, "set" | "since"> | undefined } => ({}),
  (state, event) => {
    if (event.type !== "setting.changed" || event.body.name !== SETTING) return;
    state.inForce = event.body.value === null ? undefined : { set: event, since: state.inForce?.since ?? event.index };
  },
);

/** Nothing, if none is set or its address has been erased. */
export async function readEndpoint({ gate, log }: Services): Promise<Endpoint | undefined> {
  const { inForce } = setting(gate.governance);
  const commitment = inForce?.set.body.content;
  if (!inForce || commitment === undefined) return undefined;
  const opening = (await log.content([{ at: inForce.set.index, commitment }])).get(commitment);
  return opening && { ...inForce, ...kept.parse(opening.content), format: format.parse(inForce.set.body.value) };
}

function checkedAddress(text: string): string {
  const url = text.length <= LONGEST_ADDRESS ? URL.parse(text.trim()) : null;
  if (!url) throw new Refusal("invalid", "The address must be a whole URL, starting with https://.");
  if (url.protocol !== "https:" && !(url.protocol === "http:" && LOOPBACK.has(url.hostname))) {
    throw new Refusal("invalid", "The address must start with https://, unless it is on this machine.");
  }
  if (url.username || url.password) throw new Refusal("invalid", "The address cannot hold a user name or password.");
  return url.href;
}

/** Sets where notifications go, under a new secret, which is returned to be shown once. */
export async function setEndpoint(
  { gate }: Services,
  actor: string,
  chosen: { readonly url: string; readonly format: string },
): Promise<string> {
  const value = format.safeParse(chosen.format).data;
  if (!value) throw new Refusal("invalid", "The format is standard or slack.");
  const url = checkedAddress(chosen.url);
  const secret = `whsec_${randomBytes(SECRET_BYTES).toString("base64")}`;
  await gate.record((recorder) =>
    recorder.append("setting.changed", actor, { name: SETTING, value, content: recorder.commit({ url, secret }) }),
  );
  return secret;
}

export async function removeEndpoint({ gate }: Services, actor: string): Promise<void> {
  await gate.record((recorder) => recorder.append("setting.changed", actor, { name: SETTING, value: null }));
}
