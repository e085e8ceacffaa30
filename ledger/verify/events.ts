import { CompactRange } from "../format/compact-range.ts";
import type { Head } from "../log.ts";
import { nodeSha256 } from "../node-sha256.ts";
import type { HeadRow } from "../store/head.ts";
import type { Store } from "../store/store.ts";
import { grow } from "../store/tree.ts";
import { type Damage, damage } from "./damage.ts";
import { checkMarks } from "./marks.ts";
import { checkNodes } from "./nodes.ts";
import { checkRows, scanRows } from "./rows.ts";

/** Rebuilds the tree from the rows, and holds it against the head and against what was signed. */
export async function checkEvents(
  store: Store,
  stored: HeadRow,
  signed: Head,
  onProgress?: (done: number, total: number) => void,
): Promise<Damage | undefined> {
  const head = stored.authentic ? stored.head : undefined;
  const committed = Math.max(head?.size ?? 0, signed.size);
  const claims = head === undefined ? [signed] : [signed, head];
  let range = new CompactRange(nodeSha256);
  let nodeDamage: Damage | undefined;

  for await (const rows of scanRows(store, Math.min(stored.end, Number.MAX_SAFE_INTEGER))) {
    const rowDamage = checkRows(store.secrets, rows, range.size, committed);
    if (rowDamage) return rowDamage;
    const growth = grow(range, rows);
    for (const { size, root } of claims.filter(({ size }) => size > range.size && size <= growth.head.size)) {
      if (grow(range, rows.slice(0, size - range.size)).head.root !== root) return rewritten(size);
    }
    // Reported last, because an event that was changed explains a wrong node, and not the other way round.
    nodeDamage ??= await checkNodes(store, range.size, growth);
    nodeDamage ??= await checkMarks(store, rows);
    range = growth.range;
    onProgress?.(range.size, Math.max(committed, range.size));
  }

  return checkExtent(stored, signed, range.size, committed) ?? nodeDamage;
}

/** Holds the `size` events that are there against the head, and against the most that the log is known to have had. */
export function checkExtent(stored: HeadRow, signed: Head, size: number, committed: number): Damage | undefined {
  const head = stored.authentic ? stored.head : undefined;
  if (size < committed) {
    const witness = signed.size === committed ? "the signed checkpoint" : "the last commit";
    const message = `The events from ${size} on were removed: ${witness} has ${committed}, and ${size} are left. After a restore, see flowledger recover.`;
    return damage("tail-removed", size, message);
  }
  if (stored.end > size) return damage("appended", size, `A row past event ${size - 1} was added from outside.`);
  if (head === undefined && !(stored.head === undefined && size === 0)) {
    return damage("head", undefined, "The record of the last commit was edited or removed.");
  }
  if (head !== undefined && head.size < size) {
    return damage("head", head.size, `The record of the last commit was put back to before event ${head.size}.`);
  }
  return undefined;
}

export function rewritten(size: number): Damage {
  const message =
    `The first ${size} events are not those that were committed and signed. ` +
    "The log was rewritten with its keys, or was restored from a backup and written to.";
  return damage("rewritten", undefined, message);
}
