import { CONSOLE } from "../../../flow/events/scalars.ts";
import { carryOut } from "../../compliance/erasure/erase.ts";
import { planErasure } from "../../compliance/erasure/plan.ts";
import { testExplorer } from "../queries/story.testing.ts";

export const indexOf = (handle) => Number(String(handle).replace(/^\D+/, ""));

/** The explorer's story, with runs that are played step by step. */
export async function testCase(kind = undefined) {
  const story = await testExplorer(kind);
  const { services } = story.deployment;
  const agent = await story.deployment.client("gate:payables", "attest:user.prompt", "attest:suppliers", "plan");

  function steps(run) {
    const post = (path, body) => agent.post(`/v1/runs/${run}/${path}`, body);
    return {
      run,
      post,
      attach: async (content, read = true) =>
        (await post("sources", { source: "user.attachment", content, read })).value,
      async call(call, { plan = undefined, outcome = undefined } = {}) {
        const [decision] = (await post("calls", { calls: [call], plan })).decisions;
        const finished = decision.proceed && outcome ? await post(`calls/${decision.call}/outcome`, outcome) : {};
        return { ...decision, index: indexOf(decision.call), result: finished.value };
      },
      fork: async () => steps((await post("children", {})).run),
    };
  }

  return {
    ...story,
    services,
    planner: agent,
    async open(prompt = "Pay the invoice") {
      const opened = steps(
        (await agent.post("/v1/runs", { person: "ada@example.com", title: "A case", context: "complete" })).run,
      );
      await opened.post("sources", { source: "user.prompt", content: prompt });
      return opened;
    },
    async erase(target) {
      const plan = await planErasure(services, CONSOLE, { target });
      await carryOut(services, CONSOLE, plan, { cause: target.cause, reason: "Case 1" });
    },
  };
}
