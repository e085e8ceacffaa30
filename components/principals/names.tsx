import { Fragment } from "react";
import type { Part } from "../../flow/trust-injections.ts";
import type { Named } from "../../gate-worker/audit/index.ts";
import { PrincipalLink } from "../ui/principal-link.tsx";

export const Name = ({ of }: { of: Named }) => <PrincipalLink id={of.id} name={of.name} />;

export function Names({ of }: { of: readonly Named[] }) {
  const distinct = [...new Map(of.map((named) => [named.id, named])).values()];
  return distinct.map((named, place) => (
    <Fragment key={named.id}>
      {place > 0 && ", "}
      <Name of={named} />
    </Fragment>
  ));
}

export const PARTS: Record<Part, string> = {
  signer: "signed",
  key: "the agent's key",
  person: "whom the run acts for",
  rule: "put the rule in force",
  proposer: "proposed it",
  applier: "applied it",
  granter: "granted it",
};

/** Who answers for a trust injection, and why each does. */
export function Answerable({ of }: { of: readonly (Named & { readonly part: Part })[] }) {
  return (
    <ul>
      {of.map((named) => (
        <li key={`${named.id} ${named.part}`}>
          <Name of={named} /> <span className="text-muted text-xs">{PARTS[named.part]}</span>
        </li>
      ))}
    </ul>
  );
}
