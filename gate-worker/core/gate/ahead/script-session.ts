import type { Intent } from "../../../../flow/decide/command.ts";
import type { Json } from "../../../../flow/json.ts";
import type { Operation } from "../../../../flow/wire/operation.ts";
import { Session } from "../session.ts";
import { foldProvisionally } from "./fold.ts";
import { namePiece, nameStep, type Piece, type Step } from "./script.ts";
import { Standing } from "./standing.ts";

/** Notes what a write would do. It looks at no content, appends nothing and leaves the family as it is. */
export class ScriptSession extends Session {
  readonly pieces: Piece[] = [];
  readonly steps: Step[] = [];
  /** Taken before the first command, which may open the run. */
  readonly standing = new Standing(this.state);

  override commit(content: Json, salt?: Buffer): string {
    return this.#note({ kind: "commit", content, salt: salt?.toString("base64url") });
  }

  override keep(content: Json): string {
    return this.#note({ kind: "keep", content });
  }

  override compute(run: string, operation: Operation, operands: readonly number[]): string {
    this.evidence(run, "value.computed");
    return this.#note({ kind: "compute", run, operation, operands });
  }

  override restate(commitment: string): string {
    this.#note({ kind: "restate", commitment, salt: this.state.live.salts.get(commitment) ?? "" });
    return commitment;
  }

  override foresee(): void {}

  override execute(run: string, intent: Intent): number {
    // A family that is being opened is not in the cache, so nobody else sees it change.
    if (intent.type === "run.opened") foldProvisionally(this.place(run), intent);
    else this.evidence(run, intent.type);
    return nameStep(this.steps.push({ run, intent }) - 1);
  }

  #note(piece: Piece): string {
    return namePiece(this.pieces.push(piece) - 1);
  }
}
