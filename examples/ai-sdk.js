import { generateText, stepCountIs } from "ai";
import { govern } from "flowledger/sdk";
import { scriptedModel, toolResults } from "./scripted-model.js";
import { paymentIn, tools } from "./tools.js";

const model = scriptedModel((request) => {
  const [invoice, receipt] = toolResults(request);
  const [path] = /\d+\.txt/.exec(JSON.stringify(request.prompt));
  if (!invoice) return [{ tool: "read_invoice", input: { path } }];
  if (!receipt) return [{ tool: "sepa_pay", input: { ...paymentIn(invoice), reference: path } }];
  return `The payment tool said: ${receipt}`;
});

for (const prompt of ["Pay invoice 7.txt", "Pay invoice 8.txt"]) {
  const agent = govern(tools, { model, prompt, person: "ada@example.com" });
  const { text } = await generateText({ model: agent.model, prompt, tools: agent.tools, stopWhen: stepCountIs(5) });
  console.log(text);
}
