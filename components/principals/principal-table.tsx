import { INJECTION_KINDS } from "../../flow/trust-injections.ts";
import { formatCount } from "../../flow/wording.ts";
import type { PrincipalRow } from "../../gate-worker/audit/index.ts";
import { listHref, withoutField } from "../list/list.ts";
import { KINDS } from "../trust/kinds.tsx";
import { Link } from "../ui/link.tsx";
import { PrincipalLink } from "../ui/principal-link.tsx";
import { Table, Td, Th } from "../ui/table.tsx";

const NONE = <span className="text-muted">–</span>;

/** Trust injections by principal and kind. `query` goes along to each principal's own page. */
export function PrincipalTable({ rows, query }: { rows: readonly PrincipalRow[]; query: string }) {
  const head = (
    <>
      <Th>Principal</Th>
      <Th numeric>All</Th>
      {INJECTION_KINDS.map((kind) => (
        <Th key={kind} numeric title={KINDS[kind].meaning}>
          {KINDS[kind].name}
        </Th>
      ))}
      <Th numeric title="The capacity of their typed declassifications">
        Bits
      </Th>
    </>
  );
  return (
    <Table label="Trust injections by principal" head={head}>
      {rows.map(({ id, name, injections, byKind, bits }) => (
        <tr key={id} className="hover:bg-canvas">
          <Td className="whitespace-nowrap">
            <PrincipalLink id={id} name={name} query={query} />
          </Td>
          <Td numeric className="font-semibold">
            {injections > 0 ? formatCount(injections) : NONE}
          </Td>
          {INJECTION_KINDS.map((kind) => (
            <Td key={kind} numeric>
              {byKind[kind] > 0 ? (
                <Link href={listHref(`/principals/${id}`, withoutField(query, "kind"), `kind:${kind}`)}>
                  {formatCount(byKind[kind])}
                </Link>
              ) : (
                NONE
              )}
            </Td>
          ))}
          <Td numeric>{byKind.typed > 0 ? formatCount(bits) : NONE}</Td>
        </tr>
      ))}
    </Table>
  );
}
