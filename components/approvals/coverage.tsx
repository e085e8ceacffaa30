import { describeControl, describeOutsiders } from "../../flow/explain/controls.ts";
import { confidentialityOf, integrityOf } from "../../flow/label.ts";
import { listed } from "../../flow/wording.ts";
import type { CheckedView, RequestView } from "../../gate-worker/approvals/index.ts";
import { Disclosure } from "../ui/card.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { Time } from "../ui/time.tsx";

function effectsOf(blocked: readonly CheckedView[]): string[] {
  const effects = new Map<string, string[]>();
  for (const { name, from, to, block } of blocked) {
    const shared = block?.overrides?.sharedRule;
    const verbs = [
      integrityOf(from) !== integrityOf(to) && "vouches for #",
      confidentialityOf(from) !== confidentialityOf(to) && `releases # as ${confidentialityOf(to)}`,
      block?.overrides &&
        (shared === undefined ? "overrides the policy for #" : `overrides the condition on line ${shared}`),
    ];
    for (const verb of verbs) if (verb) effects.set(verb, [...(effects.get(verb) ?? []), name]);
  }
  return [...effects].map(([verb, names]) =>
    verb.replace("#", () =>
      names.length > 2 && names.length === blocked.length
        ? `all ${names.length} blocked values`
        : listed(names.map((name) => `“${name}”`)),
    ),
  );
}

/** What a signature does, in words. */
export function Coverage({ view }: { view: RequestView }) {
  if (!view.part.decisions.includes("approve")) return <p>This is signed too, and ends the request for good.</p>;
  const blocked = view.arguments.flatMap((argument) => [argument, ...argument.fields]).filter(({ block }) => block);
  const overridden = view.overrides.map(({ check, name }) =>
    check === "readers" ? "adds the readers that are named on this page" : `overrides ${name}`,
  );
  return (
    <p>
      Approving {listed([...effectsOf(blocked), ...overridden])}. It covers this one call with exactly these values,
      once, until <Time value={view.opened.body.expires} precision="minute" withZone />. A rejection is signed too, and
      is final.
    </p>
  );
}

/** The same, as it is hashed. */
export function Statement({ view: { log, opened, run } }: { view: RequestView }) {
  const { tree, policy, expires } = opened.body;
  return (
    <Disclosure summary="What a signature binds">
      <div className="text-xs [&_dd]:font-mono">
        <DescriptionList>
          <Description term="Log">{log}</Description>
          <Description term="Run">{run}</Description>
          <Description term="Request">{opened.index}</Description>
          {opened.body.arguments.map(({ name, content, from, to, fields = [] }) => (
            <Description key={name} term={name}>
              {content}{" "}
              <span className="block text-muted">
                {from} → {to}
              </span>
              {fields.map((field) => (
                <span key={field.name} className="block text-muted">
                  {field.name} → {field.to}
                </span>
              ))}
            </Description>
          ))}
          {opened.body.overrides?.map((override) => (
            <Description key={override.rule} term="Overrides">
              {describeControl(override)}
              {override.outsiders && `, for ${describeOutsiders(override)}`}
              {override.earlier !== undefined && `, after call ${override.earlier}`}
            </Description>
          ))}
          <Description term="Policy">
            {policy} in version {tree}
          </Description>
          <Description term="Expires">{expires}</Description>
        </DescriptionList>
      </div>
      <p className="mt-3 text-muted text-xs">
        With these go the system, the tool, whom the run acts for, the signer, the decision, the confirmations and a
        commitment to the reason. Before it approves, your browser checks the values on this page against the
        commitments above.
      </p>
    </Disclosure>
  );
}
