/**
 * `{ ...base, ...more }`, for what is done for every decision or row. On Node 20 an object that starts with a spread and
 * then gains a member gets a hidden class of its own, which slows whatever reads it as well.
 */
export const extended = <Base extends object, const More extends object>(base: Base, more: More): Base & More =>
  Object.assign({}, base, more);
