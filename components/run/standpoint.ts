/** A run's page keeps its whole state in its address: the event that the slider is at, and the node that is picked. */
export function standpointHref(standpoint: { at?: number; step?: number; pick?: string | undefined }): string {
  const given = Object.entries(standpoint).filter(([, value]) => value !== undefined);
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

export const pickHref = ({ id, index }: { id: string; index: number }): string =>
  standpointHref({ at: index, pick: id });

/** Brings an element into the sight of its own scrolling box, without moving the page. */
export function scrollWithin(box: HTMLElement | null, selector: string): void {
  const target = box?.querySelector(selector);
  if (!box || !target) return;
  const [outer, inner] = [box.getBoundingClientRect(), target.getBoundingClientRect()];
  if (inner.top < outer.top + 32 || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - Math.max(32, (outer.height - inner.height) * 0.75);
  }
}
