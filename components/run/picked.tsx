import { formatCount } from "../../flow/wording.ts";
import type { GraphNode, NodeKind } from "../../gate-worker/audit/browser.ts";
import type { Picked, RunView } from "../../gate-worker/audit/index.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { Route, X } from "../ui/icons.tsx";
import { LabelBadge, LabelChange } from "../ui/label-badge.tsx";
import { Link } from "../ui/link.tsx";
import { Marked } from "./marked.tsx";
import { pickHref, standpointHref } from "./standpoint.ts";

const KINDS: Record<NodeKind, string> = {
  source: "Source",
  context: "Link of the",
  plan: "Decider:",
  value: "Value:",
  argument: "Argument",
  boundary: "Trust boundary:",
  call: "Call of",
};
const BESIDE_MARK = 40;

function Source({ node }: { node: GraphNode }) {
  return (
    <Link href={pickHref(node)} scroll={false} replace>
      {node.title}
    </Link>
  );
}

function Origins({ picked: { origins, originCount } }: { picked: Picked }) {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1">
      {origins.map((origin) => (
        <li key={origin.id}>
          <Source node={origin} /> <LabelBadge label={origin.label} />
        </li>
      ))}
      {originCount > origins.length && (
        <li className="text-muted">and {formatCount(originCount - origins.length)} more</li>
      )}
    </ul>
  );
}

export function PickedCard({ view, picked, at }: { view: RunView; picked: Picked; at: number }) {
  const { node } = picked;
  const appearances = view.appearances.flatMap(({ argument, source, excerpt }) => {
    const holder = argument === node.id && view.nodes.find(({ id }) => id === source);
    return holder ? { holder, excerpt } : [];
  });
  const actions = (
    <>
      {node.kind !== "context" && (
        <ButtonLink size="small" href={`/trace?from=${node.index}`}>
          <Route /> Trace forward
        </ButtonLink>
      )}
      <ButtonLink size="small" variant="quiet" scroll={false} replace href={standpointHref({ at, pick: "" })}>
        <X /> Clear
      </ButtonLink>
    </>
  );
  return (
    <Card title={`${KINDS[node.kind]} ${node.title}, of event ${node.index}`} actions={actions} className="text-[13px]">
      <DescriptionList>
        <Description term={node.kind === "call" ? "Decider's label" : "Label"}>
          {node.index > at ? (
            `It did not exist yet at event ${at}.`
          ) : (
            <LabelChange from={node.label} to={node.declassified ?? node.label} />
          )}
        </Description>
        {picked.originCount > 0 && (
          <Description term="Depends on">
            <Origins picked={picked} />
          </Description>
        )}
        {appearances.map(({ holder, excerpt }) => (
          <Description key={holder.id} term="Appears in">
            <Source node={holder} />
            {excerpt && (
              <span className="text-muted">
                : …
                <Marked
                  excerpt={{
                    before: excerpt.before.slice(-BESIDE_MARK).toWellFormed(),
                    found: excerpt.found,
                    after: excerpt.after.slice(0, BESIDE_MARK).toWellFormed(),
                  }}
                />
                …
              </span>
            )}
          </Description>
        ))}
      </DescriptionList>
    </Card>
  );
}
