import type { Governance } from "./state.ts";

const PROVIDERS = [
  { url: "https://api.openai.com", keyVariable: "OPENAI_API_KEY" },
  { url: "https://api.anthropic.com", keyVariable: "ANTHROPIC_API_KEY" },
];

/** As text, so that the answer does not depend on a URL parser's version. */
const readOrigin = (url: string): string => url.split("/", 3).join("/");

/**
 * Whether an admin may have a variable's value sent to this address: its provider's own, or a host that the console has
 * chosen for it. Otherwise an admin could obtain any secret of the server by naming a host of their own.
 */
export function mayReceiveKey(governance: Governance, url: string, keyVariable: string): boolean {
  const added = governance.events.flatMap((event) => (event.type === "upstream.added" ? [event.body] : []));
  return [...PROVIDERS, ...added].some(
    (known) => known.keyVariable === keyVariable && readOrigin(known.url) === readOrigin(url),
  );
}
