export type { Json } from "../flow/json.ts";
export type { Label } from "../flow/label.ts";
export { Blocked } from "./calls/blocked.ts";
export { type Client, connect } from "./client/client.ts";
export { GateError } from "./client/error.ts";
export type { Decision, Run } from "./client/run.ts";
export type { ConnectOptions } from "./client/transport.ts";
export { type Governed, type GovernOptions, govern } from "./govern/govern.ts";
