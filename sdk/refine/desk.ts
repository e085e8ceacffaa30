import { diffBetween } from "../../flow/change/diff.ts";
import type { Files } from "../../flow/change/tree.ts";
import { proposalReply, type Retrospective, retrospectiveReply, treeReply } from "../../flow/wire/change.ts";
import { GateError } from "../client/error.ts";
import { type ConnectOptions, Transport } from "../client/transport.ts";

/** A change as a refiner drafts it: the new text of each file that it touches. */
export interface Draft {
  readonly summary: string;
  readonly files: Readonly<Record<string, string>>;
  readonly evidence: readonly number[];
}

export type Filed = { readonly summary: string } & (
  | { readonly proposal: number; readonly url: string }
  | { readonly refusal: string }
);

/** All that a refiner can do, be it rules or a model: read, and propose. Its key has those two rights and no other. */
export interface Desk {
  readonly files: Files;
  readonly past: Retrospective;
  propose(draft: Draft): Promise<Filed>;
}

export async function openDesk(options: ConnectOptions, system: string): Promise<Desk> {
  const transport = new Transport(options);
  const path = `/systems/${encodeURIComponent(system)}`;
  const past = await transport.get(`${path}/retrospective`, retrospectiveReply);
  const files = new Map(Object.entries((await transport.get(`${path}/tree?version=${past.version}`, treeReply)).files));
  return {
    files,
    past,
    async propose({ summary, evidence, files: changed }) {
      const diff = diffBetween(files, new Map([...files, ...Object.entries(changed)]));
      try {
        const { proposal, url } = await transport.post(
          `${path}/proposals`,
          { base: past.version, diff, evidence, summary },
          proposalReply,
        );
        return { summary, proposal, url };
      } catch (error) {
        const isRefusal =
          error instanceof GateError && ["forbidden", "invalid", "conflict", "limit"].includes(error.code);
        if (!isRefusal) throw error;
        return { summary, refusal: error.message };
      }
    },
  };
}
