import { expect, test } from "vitest";
import { compile } from "./compile.ts";

const check = (text) =>
  compile(text, new Set(["send", "get-page"]), [{ name: "theirs", type: "Text", isMutable: false }]);

test.each(
  [
    ["eval('1')", "Only the listed tools"],
    ["theirs.constructor.constructor('return 1')()", "Only the listed tools"],
    ["tools.constructor({})", "Only the listed tools"],
    ["process.env", 'no variable "process"'],
    ["import('node:fs')", "no ImportExpression"],
    ["new Date()", "no NewExpression"],
    ["const f = () => 1", "no ArrowFunctionExpression"],
    ["while (true) {}", "no WhileStatement"],
    ["try { send({}) } catch {}", "no TryStatement"],
    ["for (const x of theirs) { break }", "no BreakStatement"],
    ["if (theirs == 1) return 1;\nsend({})", "Line 1: Only the plan's last statement"],
    ["theirs = 1", '"theirs" cannot be assigned'],
    ["theirs.x = 1", "Assign only to a variable"],
    ["let a = 1; send({ text: (a = 2) })", "no AssignmentExpression"],
    ["if (true) { const a = 1 }\nreturn a", 'Line 2: There is no variable "a"'],
    ["theirs[theirs]", "fixed name or number"],
    ["send(theirs)", "Write send({ name: value })"],
    ["send({ ...theirs })", "Name each field"],
    ["send({ a: 1, a: 2 })", "named twice"],
    ["ask(theirs, theirs, 'Bool')", "fixed text"],
    ["ask(theirs, 'Is it?', 'Boolean')", "not a type"],
    ["return /a/", "must be JSON"],
    ["Sure! Here is the plan:", "not JavaScript"],
    [`return ${"[".repeat(20_000)}${"]".repeat(20_000)}`, /not JavaScript|too deeply/],
    [`return theirs${".a".repeat(30_000)}`, /not JavaScript|too deeply/],
    [" ".repeat(70_000), "at most 65536 characters"],
  ].map(([text, message]) => [text.slice(0, 50), text, message]),
)("refuses %j", (_, text, message) => {
  expect(() => check(text)).toThrow(message);
});

test("takes a tool by a name that is no identifier, and await", () => {
  expect(check('await tools["get-page"]({ n: -1, tags: ["a", { b: null }] })').body).toEqual([
    {
      kind: "do",
      value: {
        kind: "call",
        tool: "get-page",
        arguments: [
          ["n", { kind: "literal", content: -1 }],
          ["tags", { kind: "literal", content: ["a", { b: null }] }],
        ],
      },
    },
  ]);
});
