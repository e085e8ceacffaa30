import { types } from "node:util";
import { isExactly, isPlain } from "../../flow/content/transcribe.ts";

export interface Snapshot {
  readonly value: unknown;
  /** It holds an object that cannot be copied, such as an instance of a class, which its owner can still change. */
  readonly isShared: boolean;
}

/** An object of the same kind, still without the members that need copying themselves. */
function makeShell(value: object): object | undefined {
  if (Array.isArray(value)) return isExactly(value, Array) ? new Array(value.length) : undefined;
  if (isPlain(value)) return Object.create(Object.getPrototypeOf(value));
  if (Buffer.isBuffer(value)) return Buffer.from(value);
  if (isExactly(value, Uint8Array)) return new Uint8Array(value as Uint8Array);
  if (isExactly(value, Date) || types.isArrayBuffer(value)) return structuredClone(value);
  if (isExactly(value, URL)) return new URL(value as URL);
  if (isExactly(value, Map)) return new Map();
  return isExactly(value, Set) ? new Set() : undefined;
}

function fill(shell: object, value: object, copy: (part: unknown) => unknown): void {
  if (shell instanceof Map) for (const [name, part] of value as typeof shell) shell.set(copy(name), copy(part));
  else if (shell instanceof Set) for (const part of value as typeof shell) shell.add(copy(part));
  else if (Array.isArray(shell)) (value as unknown[]).forEach((part, at) => void Reflect.set(shell, at, copy(part)));
  else if (isPlain(shell)) {
    const members: Record<PropertyKey, unknown> = { ...value };
    for (const name of Reflect.ownKeys(members)) {
      // Not an assignment, which a member named `__proto__` would turn into a change of prototype.
      Object.defineProperty(shell, name, {
        value: copy(members[name]),
        enumerable: true,
        writable: true,
        configurable: true,
      });
    }
  }
}

/**
 * A copy that nobody else holds, so that what the gate judges is still there when the tool runs. Each getter is read
 * once. `structuredClone` would not do: it makes a Uint8Array of a Buffer, and a plain object of an instance.
 */
export function takeSnapshot(original: unknown): Snapshot {
  const copies = new Map<object, object>();
  let isShared = false;
  const copy = (part: unknown): unknown => {
    if (typeof part !== "object" || part === null) return part;
    const shell = copies.get(part) ?? makeShell(part);
    if (shell) copies.set(part, shell);
    else isShared = true;
    return shell ?? part;
  };
  try {
    const value = copy(original);
    // The loop also reaches what is added on the way, so no depth overflows the stack.
    for (const [part, shell] of copies) fill(shell, part, copy);
    return { value, isShared };
  } catch {
    return { value: original, isShared: true };
  }
}
