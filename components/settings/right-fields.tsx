import { Checkbox, FieldGroup } from "../ui/field.tsx";

const OTHER_RIGHTS = {
  plan: "Cite a recorded plan as the decider",
  import: "Import traces",
  report: "Report another gate's events",
  audit: "Read the whole log",
  propose: "Propose changes",
};

export function RightFields({ systems, sources, feeds }: Record<"systems" | "sources" | "feeds", readonly string[]>) {
  const named = (legend: string, rights: string[]) =>
    rights.length > 0 && (
      <FieldGroup legend={legend}>
        {rights.map((right) => (
          <Checkbox key={right} name="right" value={right} label={<code className="wrap-anywhere">{right}</code>} />
        ))}
      </FieldGroup>
    );

  return (
    <>
      {named(
        "May send calls through the gate",
        systems.map((system) => `gate:${system}`),
      )}
      {named(
        "May vouch for what a source says",
        sources.map((source) => `attest:${source}`),
      )}
      {named("May feed a list", [...feeds])}
      <FieldGroup legend="May also">
        <div className="grid grow gap-x-5 gap-y-1 sm:grid-cols-3">
          {Object.entries(OTHER_RIGHTS).map(([right, does]) => (
            <Checkbox key={right} name="right" value={right} label={<code>{right}</code>} hint={does} />
          ))}
        </div>
      </FieldGroup>
    </>
  );
}
