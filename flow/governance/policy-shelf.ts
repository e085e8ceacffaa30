import { parsePolicy } from "../policy/parse.ts";
import type { Policy } from "../policy/policy.ts";

/** Policy texts by digest, each parsed when first needed. Whoever folds a `tree.changed` shelves its text first. */
export class PolicyShelf {
  readonly #shelved = new Map<string, { readonly text: string; policy?: Policy }>();

  has(digest: string): boolean {
    return this.#shelved.has(digest);
  }

  add(digest: string, text: string): void {
    if (!this.has(digest)) this.#shelved.set(digest, { text });
  }

  text(digest: string): string {
    return this.#find(digest).text;
  }

  policy(digest: string): Policy {
    const shelved = this.#find(digest);
    shelved.policy ??= parsePolicy(shelved.text);
    return shelved.policy;
  }

  #find(digest: string) {
    const shelved = this.#shelved.get(digest);
    if (!shelved) throw new Error(`The text of policy ${digest} is missing`);
    return shelved;
  }
}
