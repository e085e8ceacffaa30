import { expect, test } from "vitest";
import { fuzz, mangled } from "../../e2e/fuzz.testing.ts";
import { compile } from "./compile.ts";

const PLANS = [
  `const page = await tools["get-page"]({ n: -1, tags: ["a", { b: null }] });
let sum = 0;
for (const row of page.rows) { if (!row.paid && row.n >= 1.5 || theirs == "x") sum = sum + row.n * 2; else sum += 1 }
return \`\${sum} of \${page.rows.length}\``,
  `const due = ask(theirs, "How much?", "{ sum: Amount, days: Int(0..9) }");
send({ to: find(theirs[0], "name", due).iban, text: due.days > 3 ? concat("a", theirs) : parse(theirs, 'Bool') })`,
];

test("any text is a program or a PlanError", () =>
  fuzz(
    mangled(...PLANS),
    (text) => {
      const given = [{ name: "theirs", type: "Text", isMutable: false }];
      expect(compile(text, new Set(["send", "get-page"]), given).body).toBeInstanceOf(Array);
    },
    3,
  ));
