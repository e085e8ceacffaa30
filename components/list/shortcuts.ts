import { useEffect, useEffectEvent } from "react";

/** Keys that act on the whole page, unless a control that has its own use for them has the focus. */
export function useShortcuts(actions: Readonly<Record<string, (() => void) | undefined>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const fields = "input:not([type=checkbox]), textarea, select";
    const controls = event.key === "Enter" ? `a, button, summary, input, ${fields}` : fields;
    if (event.target instanceof Element && event.target.closest(controls)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}
