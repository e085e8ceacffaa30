import { expect } from "vitest";
import { testGate } from "../gate.testing.ts";
import { govern } from "../index.ts";

export const POLICY = `source user.prompt: trusted public
tool echo(value?: Json, text?: Text, short?: Text(200), day?: Date, count?: Int, small?: Int(0..9), ratio?: Number, cc?: Email) returns trusted public
tool fetch_page() returns untrusted public
tool lookup() returns trusted public
tool send(to: Email critical, body?: Text, note?: Text critical) returns trusted public
tool refund(order: Int critical) returns trusted public
tool post(text: Text) returns trusted public
tool store(file: Json critical) returns trusted public
allow any -> echo.value, echo.text, echo.short, echo.day, echo.count, echo.small, echo.ratio, echo.cc
allow any -> send.to, send.body, send.note, refund.order, store.file
allow any -> post.text when no links in text
endorse send.to as one of user.prompt, lookup
endorse refund.order as one of user.prompt, lookup
approve store.file by 2 of treasury within 4h`;

const NAMES = ["echo", "fetch_page", "lookup", "send", "refund", "post", "store"];

export const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable("It gave a result"),
    (error) => error,
  );

/** A real gate, whose system `values` has a tool for each kind of argument. */
export async function testValuesGate() {
  const place = await testGate();
  await place.deployment.system("values", { policy: POLICY });
  const key = await place.key("gate:values", "attest:user.prompt");
  return {
    ...place,
    ...key,

    /** An agent whose tools note what they get, and return "Done" unless `tools` says otherwise. */
    agent(tools = {}, options = {}) {
      const [got, lines] = [[], []];
      const noting = NAMES.map((name) => [
        name,
        (input) => {
          got.push(input);
          return name in tools ? tools[name](input) : "Done";
        },
      ]);
      const defaults = { gate: key.gate, prompt: "Mail ada@example.com", context: "complete" };
      const agent = govern(Object.fromEntries(noting), { ...defaults, log: (line) => lines.push(line), ...options });
      const events = async () => place.eventsOf((await agent.run()).id);
      return { ...agent.tools, agent, got, lines, events };
    },

    async content({ index }, commitment) {
      return (await place.deployment.services.log.content([{ at: index, commitment }])).get(commitment)?.content;
    },

    async destroy() {
      const divergences = await place.divergences();
      await place.destroy();
      expect(divergences).toEqual([]);
    },
  };
}
