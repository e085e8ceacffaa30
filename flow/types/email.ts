import { parseUrl } from "./url.ts";

/** RFC 5321, section 4.5.3.1. */
const LONGEST_ADDRESS = 254;
const LONGEST_LOCAL_PART = 64;
/** RFC 5322's dot-atom without `%` and `!`, by which some relays pass mail on to another domain. */
const ADDRESS = /^([\w#$&'*+/=?^`{|}~-]+(?:\.[\w#$&'*+/=?^`{|}~-]+)*)@([\p{L}\p{M}\p{N}.-]+)$/u;
const DOMAIN = /^(?:[a-z\d][a-z\d-]*\.)+[a-z][a-z\d-]+$/;

/** One bare address in lower case, its domain in ASCII, so that a look-alike domain does not look alike. */
export function normalEmail(text: string): string | undefined {
  const written = text.trim();
  if (written.length > LONGEST_ADDRESS) return undefined;
  const [, local, host] = ADDRESS.exec(written) ?? [];
  if (local === undefined || host === undefined || local.length > LONGEST_LOCAL_PART) return undefined;
  const domain = DOMAIN.test(host) ? host : parseUrl(host)?.hostname;
  return domain !== undefined && DOMAIN.test(domain) ? `${local.toLowerCase()}@${domain}` : undefined;
}
