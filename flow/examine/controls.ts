import type { ControlFact } from "../events/control.ts";
import type { Json } from "../json.ts";
import type { Control, Tool } from "../policy/policy.ts";
import type { Provenance } from "../run/provenance.ts";
import { examineReaders } from "./readers.ts";
import { examineRequire } from "./require.ts";
import type { Evidence } from "./trusted-set.ts";

/** The call that a control looks at. */
export interface ControlledCall {
  readonly tool: Tool;
  /** The arguments that have their type, in normal form. */
  readonly values: ReadonlyMap<string, Json>;
  /** All that the call depends on. */
  readonly joined: Provenance;
}

/** A limit or a `once` depends on other runs, and is unmet until `countCall` has asked the tally. */
export function examineControl(evidence: Evidence, control: Control, call: ControlledCall): ControlFact {
  switch (control.kind) {
    case "readers":
      return examineReaders(evidence, control, call);
    case "require":
      return examineRequire(evidence, control, call);
    case "limit":
    case "once":
      return { rule: control.line, met: false };
  }
}
