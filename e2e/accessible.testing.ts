import { expect } from "@playwright/test";
import axe from "axe-core";

const SAMPLE = "data-contrast-sample";

/**
 * Runs in the page. Contrast is most of axe's time, and a table says the same in every row. So of the texts that have
 * the same classes, colour, size and weight, over the same backgrounds, this marks the first two.
 */
function markSamples(attribute) {
  const backdrops = new Map();
  function backdropOf(element) {
    if (!element) return "";
    if (!backdrops.has(element)) {
      const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
      const own = `${backgroundColor} ${backgroundImage} ${opacity};`.replace("rgba(0, 0, 0, 0) none 1;", "");
      backdrops.set(element, backdropOf(element.parentElement) + own);
    }
    return backdrops.get(element);
  }
  function textOf(element) {
    const own = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    return element.matches("input, select, textarea") ? "value" : own.map((node) => node.data.trim()).join("");
  }
  const counts = new Map();
  for (const element of document.body.querySelectorAll("*")) {
    element.removeAttribute(attribute);
    const text = textOf(element);
    if (text === "" || !element.checkVisibility()) continue;
    const { color, fontSize, fontWeight } = getComputedStyle(element);
    // axe passes over marks and lone characters, which therefore must not stand in for words.
    const isWords = /\w.*\w/s.test(text);
    const look = [element.getAttribute("class"), color, fontSize, fontWeight, backdropOf(element), isWords].join();
    counts.set(look, (counts.get(look) ?? 0) + 1);
    if (counts.get(look) <= 2) element.setAttribute(attribute, "");
  }
}

/** Runs in the page, which axe has been put into. */
async function violationsOf({ attribute, runOnly }) {
  window.axe.configure({ rules: [{ id: "color-contrast", selector: `[${attribute}]` }] });
  const { violations } = await window.axe.run({ resultTypes: ["violations"], ...(runOnly && { runOnly }) });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** No serious or critical axe violation, in light and in dark. */
export async function expectAccessible(page) {
  // Next streams the title, so after a navigation it can arrive a moment later than the page.
  await expect(page).toHaveTitle(/\S/);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(`${axe.source}; undefined`);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(markSamples, SAMPLE);
    // Only colours differ between the two.
    const runOnly = colorScheme === "dark" ? ["color-contrast"] : undefined;
    const violations = await page.evaluate(violationsOf, { attribute: SAMPLE, runOnly });
    expect(violations, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}
