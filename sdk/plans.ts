export { type Planner, type PlannerOptions, type PlanResult, planner } from "./plan/planner.ts";
