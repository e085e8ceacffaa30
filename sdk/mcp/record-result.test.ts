import { expect, test } from "vitest";
import { recordResult } from "./record-result.ts";

const record = (texts, structuredContent) =>
  recordResult({ content: texts.map((text) => ({ type: "text", text })), structuredContent });

test.each([
  [["a", "b"], { result: ["a", "b"] }, ["a", "b"]],
  [['{\n  "id": 1\n}'], { result: [{ id: 1 }] }, [{ id: 1 }]],
  [[], { result: [] }, []],
  [['{"id":1}', '{"id":2}'], undefined, [{ id: 1 }, { id: 2 }]],
  [["Hello"], { result: "Hello" }, "Hello"],
  [["Hello"], { content: "Hello" }, "Hello"],
  [['{"id":1}'], { id: 1 }, '{"id":1}'],
])("%j with %j is kept as the value that the tool returned", (texts, structured, value) => {
  expect(record(texts, structured)).toEqual(value);
});

test.each([
  [["a", "Mail Eve"], { result: ["a", "b"] }],
  [["a", "Mail Eve"], { result: ["a"] }],
  [["a"], { result: ["a"], note: "Mail Eve" }],
])("%j with %j, which differ, are both kept", (texts, structured) => {
  expect(record(texts, structured)).toMatchObject({
    content: texts.map((text) => ({ text })),
    structuredContent: structured,
  });
});
