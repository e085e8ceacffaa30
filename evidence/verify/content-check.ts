import { z } from "zod";
import { commitment, index } from "../../flow/events/scalars.ts";
import { LIMITS } from "../../flow/limits.ts";
import { fromBase64Url } from "../../ledger/format/base64.ts";
import { computeCommitment } from "../../ledger/format/commitment.ts";
import type { Sha256 } from "../../ledger/format/sha256.ts";
import { blaming, Flaw, type PackFiles } from "../archive/files.ts";
import { eachLine } from "../archive/read-text.ts";
import { PATHS } from "../pack/manifest.ts";

const lineSchema = z.strictObject({ index, commitment, salt: z.string(), content: z.unknown() });

/** Reads `content.jsonl` in step with the events, and checks that each value opens a commitment of its event. */
export class ContentCheck {
  readonly #sha256: Sha256;
  readonly #lines: AsyncGenerator<string, void>;
  #next: z.infer<typeof lineSchema> | undefined;
  opened = 0;

  private constructor(sha256: Sha256, files: PackFiles) {
    this.#sha256 = sha256;
    this.#lines = eachLine(files, PATHS.content, 2 * LIMITS.requestBytes);
  }

  static async start(sha256: Sha256, files: PackFiles): Promise<ContentCheck | undefined> {
    if (!files.has(PATHS.content)) return undefined;
    const check = new ContentCheck(sha256, files);
    await blaming(PATHS.content, () => check.#advance());
    return check;
  }

  async check(at: number, leaf: string): Promise<void> {
    await blaming(PATHS.content, async () => {
      while (this.#next?.index === at) {
        const { commitment, salt, content } = this.#next;
        if (
          !leaf.includes(`"${commitment}"`) ||
          computeCommitment(this.#sha256, fromBase64Url(salt), content) !== commitment
        ) {
          throw new Flaw(PATHS.content, `holds a value that event ${at} does not commit to.`);
        }
        this.opened += 1;
        await this.#advance();
      }
    });
  }

  finish(): void {
    if (this.#next) throw new Flaw(PATHS.content, `holds a value of event ${this.#next.index} out of its place.`);
  }

  async close(): Promise<void> {
    await this.#lines.return();
  }

  async #advance(): Promise<void> {
    const line = await this.#lines.next();
    this.#next = line.done ? undefined : lineSchema.parse(JSON.parse(line.value));
  }
}
