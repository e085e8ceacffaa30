import { runs } from "../agents/index.ts";
import type { Feature } from "../core/index.ts";
import { modelGateway } from "../gateway/index.ts";
import { keepingUp } from "./keeping-up.ts";
import { operations } from "./operations.ts";
import { partitioning } from "./partitioning.ts";

export { metricsRegistry } from "./health.ts";
export { addGauge } from "./metrics/gauges.ts";

/** What agents and monitors wait on. The gate's process loads no other feature, so these must import nothing heavy. */
export const GATE_FEATURES: readonly Feature[] = [partitioning, keepingUp, operations, runs, modelGateway];

/** The paths that the gate's process answers itself. Tiles are left to the background. */
export const GATE_PATHS =
  /^\/(?:v1\/(?:runs|requests|events|imports|mode)|models|log\/checkpoint|healthz|readyz|metrics)(?:[/?]|$)/;
