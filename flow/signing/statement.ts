import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import canonicalize from "canonicalize";
import type { Body, Event } from "../events/event.ts";

const DOMAIN = "flowledger/declassification/v1\n";

type Opened = Pick<Event<"request.opened">, "stream" | "index" | "body">;
export type Signed = Pick<Body<"request.signed">, "decision" | "reason" | "confirmed">;

/** What a person signs. It is rebuilt from the ledger, and never taken from whoever presents the signature. */
export function buildStatement(log: string, request: Opened, signer: string, signed: Signed) {
  const { system, person, tool, tree, policy, expires } = request.body;
  return {
    log,
    stream: request.stream,
    request: request.index,
    system,
    person,
    tool,
    arguments: request.body.arguments.map(({ name, content, from, to, fields }) => ({
      name,
      commitment: content ?? null,
      from,
      to,
      fields: fields?.map((field) => ({ name: field.name, to: field.to })),
    })),
    overrides: request.body.overrides,
    tree,
    policy,
    signer,
    decision: signed.decision,
    reason: signed.reason,
    confirmed: signed.confirmed,
    expires,
  };
}

export type Statement = ReturnType<typeof buildStatement>;

/** The WebAuthn challenge for a statement. */
export const hashStatement = (statement: Statement): Uint8Array =>
  sha256(utf8ToBytes(DOMAIN + canonicalize(statement)));
