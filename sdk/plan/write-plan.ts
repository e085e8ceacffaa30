import { asSchema, type FlexibleSchema, generateText, type LanguageModel, type ModelMessage } from "ai";
import type { Tools } from "../calls/tools.ts";
import type { PastTurn } from "../kernels/kernel.ts";
import { compile } from "./compile.ts";
import { LONGEST_LOOP } from "./interpreter.ts";
import { PlanError, type Program, type Slot } from "./program.ts";

const ATTEMPTS = 3;

/** All that a planner ever learns of how a plan ran. */
const ENDINGS = {
  done: "The plan ran to its end.",
  failed: "The plan failed. Some of its calls may have been made. Its variables were not kept.",
};

const LANGUAGE = `You write plans. Reply with one plan, in this subset of JavaScript, and nothing else.
You never see a value: the plan runs without you, and what it returns is shown to the person.

- const, let, assignment, if and else, for (const item of list) with at most ${LONGEST_LOOP} rounds, and a last return.
- Call a tool as name({ argument: value }), or as tools["name"]({ argument: value }).
- ask(value, "question", "Type") has another model read a value and answer in that type. Ask for the narrowest type.
- parse(value, "Type") checks a value. find(list, "field", value) gives the first row that matches, or fails.
- value.field, value[0], value.length, lists, records, template literals for text, and concat(list, list).
- + - * on numbers and amounts. == != < <= > >= on those and on dates. ! && || and ?: on booleans.
- Types: Bool, Int, Int(0..9), Number, Text, Text(140), Enum(a, b), IBAN, Amount, Date, Email, URL, List(Type),
  { name: Type, optional?: Type }. An amount is text, such as "12.50 EUR".
- There are no functions, methods, while, break or try. Top-level variables last into later turns.`;

async function describeTool([name, tool]: [string, Tools[string]]): Promise<string> {
  const { description = "", inputSchema } = tool as { description?: string; inputSchema?: FlexibleSchema };
  const schema = inputSchema ? ` Arguments: ${JSON.stringify(await asSchema(inputSchema).jsonSchema)}` : "";
  return `- ${name}: ${description}${schema}`;
}

export interface Brief {
  readonly model: LanguageModel;
  readonly tools: Tools;
  readonly instructions: string | undefined;
  readonly turns: readonly PastTurn[];
  readonly variables: readonly Slot[];
  readonly prompt: string;
  readonly signal: AbortSignal | undefined;
}

async function systemOf({ tools, variables, instructions }: Brief): Promise<string> {
  const described = await Promise.all(Object.entries(tools).map(describeTool));
  const held = variables.map(({ name, type, isMutable }) => `- ${isMutable ? "let" : "const"} ${name}: ${type}`);
  const listed = (title: string, lines: string[]) => lines.length > 0 && [title, ...lines].join("\n");
  return [LANGUAGE, listed("Tools:", described), listed("Variables:", held), instructions].filter(Boolean).join("\n\n");
}

const codeOf = (reply: string): string => (/^```\w*\r?\n([\s\S]*?)^```/m.exec(reply)?.[1] ?? reply).trim();

/** Asks the planner for a plan, and again while its text is outside the language. No argument here holds content. */
export async function writePlan(brief: Brief): Promise<{ text: string; program: Program }> {
  const { model, prompt, signal: abortSignal } = brief;
  const system = await systemOf(brief);
  const messages = brief.turns.flatMap((turn): ModelMessage[] => [
    { role: "user", content: turn.prompt },
    { role: "assistant", content: turn.plan },
    { role: "user", content: turn.hasFailed ? ENDINGS.failed : ENDINGS.done },
  ]);
  messages.push({ role: "user", content: prompt });

  for (let attempt = 1; ; attempt++) {
    const text = codeOf((await generateText({ model, system, messages, abortSignal })).text);
    try {
      if (text === "") throw new PlanError(undefined, "The plan is empty.");
      return { text, program: compile(text, new Set(Object.keys(brief.tools)), brief.variables) };
    } catch (error) {
      if (!(error instanceof PlanError) || attempt === ATTEMPTS) throw error;
      if (text !== "") messages.push({ role: "assistant", content: text });
      messages.push({ role: "user", content: `${error.message} Write the plan again.` });
    }
  }
}
