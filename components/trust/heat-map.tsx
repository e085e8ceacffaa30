import { counted, formatCount } from "../../flow/wording.ts";
import type { HeatMap } from "../../gate-worker/audit/index.ts";
import { listHref, withoutField } from "../list/list.ts";
import { Name } from "../principals/names.tsx";
import { Link } from "../ui/link.tsx";
import { Empty } from "../ui/states.tsx";
import { Table, Td, Th } from "../ui/table.tsx";

/** The deepest shade on which ink still reads, in both themes. */
const DEEPEST_PERCENT = 48;

/** Shaded by the logarithm, or one busy key would leave every person's row blank. */
function shadeOf(count: number, highest: number): string {
  const percent = Math.round((DEEPEST_PERCENT * Math.log1p(count)) / Math.log1p(highest));
  return `color-mix(in srgb, var(--color-accent) ${percent}%, var(--color-surface))`;
}

export function TrustHeatMap({ map: { principals, tools, counts }, query }: { map: HeatMap; query: string }) {
  if (tools.length === 0) return <Empty title="No trust injection here concerns a tool." />;
  const highest = Math.max(...counts.map((row) => Math.max(...row)));
  const head = [
    <Th key="">Principal</Th>,
    ...tools.map((tool) => (
      <Th key={tool} style={{ width: `${100 / tools.length}%` }} className="text-center! font-mono">
        {tool}
      </Th>
    )),
  ];
  return (
    <Table label="Trust injections by principal and tool" head={head}>
      {principals.map((principal, row) => (
        <tr key={principal.id}>
          <th scope="row" className="sticky left-0 w-px whitespace-nowrap bg-surface px-4 py-1.5 text-left font-normal">
            <Name of={principal} />
          </th>
          {tools.map((tool, place) => {
            const count = counts[row]?.[place] ?? 0;
            return (
              <Td key={tool} className="p-0.5! text-center">
                {count > 0 && (
                  <Link
                    href={listHref(`/principals/${principal.id}`, withoutField(query, "tool"), `tool:${tool}`)}
                    aria-label={`${counted(count, "trust injection")} by ${principal.name} for ${tool}`}
                    style={{ background: shadeOf(count, highest) }}
                    className="block rounded py-1 outline-accent hover:outline"
                  >
                    {formatCount(count)}
                  </Link>
                )}
              </Td>
            );
          })}
        </tr>
      ))}
    </Table>
  );
}
