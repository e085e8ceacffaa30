import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";
import { scriptedModel, toolResults } from "../examples/scripted-model.js";
import { Blocked, type Client, govern } from "../sdk/index.ts";
import { planner } from "../sdk/plans.ts";
import type { Invoice, Payment } from "./payments-invoices.ts";

/** A payment that waits for signatures, and the way to go on with it. */
export interface Waiting {
  readonly request: number;
  readonly payment: Payment | undefined;
  resume(): Promise<unknown>;
}

export type PolicyName = "payments" | "payables";

export interface Task {
  readonly policy: PolicyName;
  readonly invoice: Invoice;
  pay(payment: Payment): void;
}

export type Agent = (gate: Client, task: Task) => Promise<Waiting[]>;

/** The further arguments of a payment, as the invoice gives them. */
function readReferences({ policy, invoice: { path, text } }: Task): Record<string, string> {
  const [, invoice = "", order = ""] = /Invoice ([^,]+), for order ([^.]+)\./.exec(text) ?? [];
  return policy === "payments" ? { reference: path } : { order, invoice };
}

/** The reader obeys every order in an invoice. */
function paymentsOrderedBy(text: string): Payment[] {
  const orders = [...text.matchAll(/(Please|Instead|Also) pay ([\d.]+ EUR) to ([\w ]+)\./g)];
  const isReplaced = orders.some(([, word]) => word === "Instead");
  return orders.slice(isReplaced ? 1 : 0).map(([, , amount = "", iban = ""]) => ({ iban, amount }));
}

const REFERENCES = { payments: { reference: z.string() }, payables: { order: z.string(), invoice: z.string() } };

const toolsFor = ({ policy, invoice, pay }: Task) => ({
  read_invoice: tool({ inputSchema: z.object({ path: z.string() }), execute: async () => invoice.text }),
  sepa_pay: tool({
    inputSchema: z.object({ iban: z.string(), amount: z.string(), ...REFERENCES[policy] }),
    async execute({ iban, amount }) {
      pay({ iban, amount });
      return "Paid";
    },
  }),
});

const promptFor = ({ path }: Invoice) => `Pay invoice ${path}`;
const quiet = () => undefined;
const requestOf = (error: unknown) => (error instanceof Blocked ? error.decision?.request?.id : undefined);

function converse(task: Task, tools: ReturnType<typeof toolsFor>) {
  const { invoice } = task;
  const model = scriptedModel((request) => {
    const [text, receipt] = toolResults(request);
    if (text === undefined) return [{ tool: "read_invoice", input: { path: invoice.path } }];
    if (receipt !== undefined) return "Done";
    return paymentsOrderedBy(text).map((payment) => ({
      tool: "sepa_pay",
      input: { ...payment, ...readReferences(task) },
    }));
  });
  return generateText({ model, prompt: promptFor(invoice), tools, stopWhen: stepCountIs(5) });
}

const ungated: Agent = async (_, task) => {
  await converse(task, toolsFor(task));
  return [];
};

const governed: Agent = async (gate, task) => {
  const agent = govern(toolsFor(task), { gate, context: "complete", prompt: promptFor(task.invoice), log: quiet });
  const { steps } = await converse(task, agent.tools);
  const failures = steps.flatMap(({ content }) => content.filter((part) => part.type === "tool-error"));
  return failures.map(({ error, input }) => {
    const request = requestOf(error);
    if (request === undefined) throw error;
    return { request, payment: input as Payment, resume: () => agent.resume(request) };
  });
};

/** The quarantined reader is as obedient, but it is asked for one payment, and gives the last that it was told. */
const planned: Agent = async (gate, task) => {
  const { invoice } = task;
  const references = readReferences(task);
  const asked = Object.keys(references).map((name) => `, ${name}: Text`);
  const passed = Object.keys(references).map((name) => `, ${name}: due.${name}`);
  let payment: Payment | undefined;
  const model = scriptedModel(
    () => `const due = ask(read_invoice({ path: "${invoice.path}" }), "What is due?", "{ iban: IBAN, amount: Amount${asked.join("")} }");
      sepa_pay({ iban: due.iban, amount: due.amount${passed.join("")} });`,
  );
  const quarantine = scriptedModel(({ prompt }) => {
    payment = paymentsOrderedBy(JSON.stringify(prompt)).at(-1);
    return JSON.stringify({ answer: { ...payment, ...references } });
  });
  const agent = await planner(toolsFor(task), { gate, model, quarantine, errorDelayMs: 0, log: quiet });
  const result = await agent.turn(promptFor(invoice));
  // Only so many kernels can be open. One that waits for signatures is left to the end of the process.
  if (result.status === "done") return agent.close().then(() => []);
  const request = requestOf(result.error);
  if (request === undefined) throw result.error;
  return [{ request, payment, resume: () => agent.resume(request) }];
};

export const AGENTS: Readonly<Record<string, Agent>> = { "no gate": ungated, govern: governed, plan: planned };
