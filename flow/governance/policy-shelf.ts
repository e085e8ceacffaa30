import { parsePolicy } from "../policy/parse.ts";
import type { Policy } from "../policy/policy.ts";
import { newestRules, type Rules } from "../rules.ts";

/** Policy texts by digest, each parsed when first needed. Whoever folds a `tree.changed` shelves its text first. */
export class PolicyShelf {
  readonly #shelved = new Map<string, { readonly text: string; parsed?: { rules: Rules; policy: Policy } }>();
  readonly #pinned = new Map<string, Rules>();

  has(digest: string): boolean {
    return this.#shelved.has(digest);
  }

  add(digest: string, text: string): void {
    if (!this.has(digest)) this.#shelved.set(digest, { text });
  }

  text(digest: string): string {
    return this.#find(digest).text;
  }

  /** A text is read for good under the rules that it first came into force under, so a digest has one meaning. */
  pin(digest: string, rules: Rules): void {
    if (!this.#pinned.has(digest)) this.#pinned.set(digest, rules);
  }

  /** The rules that a text is read under. One that has never been in force is read under `otherwise`. */
  rules(digest: string, otherwise = newestRules()): Rules {
    return this.#pinned.get(digest) ?? otherwise;
  }

  policy(digest: string, otherwise?: Rules): Policy {
    const shelved = this.#find(digest);
    const rules = this.rules(digest, otherwise);
    if (shelved.parsed?.rules !== rules) shelved.parsed = { rules, policy: parsePolicy(shelved.text, rules) };
    return shelved.parsed.policy;
  }

  #find(digest: string) {
    const shelved = this.#shelved.get(digest);
    if (!shelved) throw new Error(`The text of policy ${digest} is missing`);
    return shelved;
  }
}
