// What components may use of this room in a browser. None of it needs the server.

export { argumentId, type GraphNode, type NodeKind } from "./forensics/run/node.ts";
export { formatQuery, parseQuery, quoted, toggleTerm, withPeriod } from "./queries/language/syntax.ts";
