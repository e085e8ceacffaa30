import { existsSync, readFileSync } from "node:fs";
import type { Command } from "commander";
import { textOfFile } from "../../flow/content/text.ts";
import { listCautions } from "../../flow/policy/cautions.ts";
import { isPolicyError, parsePolicy } from "../../flow/policy/parse.ts";
import type { Parameter } from "../../flow/policy/policy.ts";
import { Refusal } from "../../flow/refusal.ts";
import { counted, printable } from "../../flow/wording.ts";
import {
  catalogPolicy,
  examplesPathFor,
  type PolicyFile,
  parseExamples,
  runExamples,
} from "../../gate-worker/agents/index.ts";
import { task } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { EXIT } from "../exit.ts";
import { describeProblems } from "../policy-problems.ts";
import { processTerminal as terminal } from "../terminal.ts";

/** Undefined, with its problems printed, if it has any. */
function checked(file: PolicyFile, json: boolean | undefined) {
  try {
    return parsePolicy(file.text);
  } catch (error) {
    if (!isPolicyError(error)) throw error;
    if (json) for (const problem of error.problems) terminal.print(JSON.stringify({ file: file.path, ...problem }));
    else terminal.note(describeProblems(file, error.problems));
    process.exitCode = EXIT.badInput;
    return undefined;
  }
}

function check(name: string, { json }: { json?: boolean }): void {
  const file = catalogPolicy(name);
  const policy = checked(file, json);
  if (!policy) return;
  for (const { line, message, hint } of listCautions(policy)) {
    terminal.note([`${file.path}:${line}: warning: ${message}`, `  ${hint}`].map(printable).join("\n"));
  }
  if (json) return;
  const { sources, tools, rules } = policy;
  const counts = [
    counted(sources.size - tools.size, "source"),
    counted(tools.size, "tool"),
    counted(rules.size, "rule"),
  ];
  terminal.print(`${name} is a valid policy: ${counts.join(", ")}.`);
  const closed = [...tools.values()].flatMap((tool) =>
    [...tool.parameters.values()]
      .flatMap((parameter): readonly Pick<Parameter, "name" | "rules">[] => parameter.parts ?? [parameter])
      .filter(({ rules: { allow, endorse, approve } }) => allow.length + endorse.length + approve.length === 0)
      .map((parameter) => `${tool.name}.${parameter.name}`),
  );
  if (closed.length > 0) terminal.note(`No rule lets anything reach ${closed.join(", ")}.`);
}

function test(name: string, options: { examples?: string; json?: boolean }): void {
  const file = catalogPolicy(name);
  if (!checked(file, options.json)) return;
  const path = options.examples ?? examplesPathFor(file.path);
  if (!existsSync(path)) throw new Refusal("invalid", `There are no examples to run: ${path} does not exist.`);
  const results = runExamples(file.text, parseExamples(textOfFile(readFileSync(path), path)));
  for (const { name, failures } of results) {
    const lines = [`${failures.length === 0 ? "pass" : "FAIL"}  ${name}`, ...failures.map((text) => `      ${text}`)];
    terminal.print(options.json ? JSON.stringify({ name, failures }) : lines.map(printable).join("\n"));
  }
  if (results.some(({ failures }) => failures.length > 0)) process.exitCode = EXIT.refused;
}

const diff = task("policy diff", async (services, input: { system?: string; json?: boolean; text: string }, out) => {
  const { printPolicyDiff } = await import("../change/print-what-if.ts");
  await printPolicyDiff(services, input, out);
});

export function register(program: Command): void {
  const policy = program.command("policy").description("check and test a policy, and see what it would change");
  const subcommand = (name: string) =>
    policy
      .command(name)
      .argument("<policy>", "a name from the catalog, or a path")
      .option("--data <dir>", "taken, as by every command, and not needed");

  subcommand("check")
    .description("say what is wrong with a policy, by line and column")
    .option("--json", "print a line for each problem")
    .action(check);

  subcommand("test")
    .description("run a policy's examples through the gate")
    .option("--examples <file>", "instead of NAME.examples.yaml beside the policy")
    .option("--json", "print a line for each example")
    .action(test);

  policy
    .command("diff")
    .description("show which past verdicts a policy would change")
    .argument("<policy>", "a name from the catalog, or a path")
    .option("--system <name>")
    .option("--json", "print one object: calls, unknown, outdated and flips")
    .addOption(dataOption())
    .action(async (name: string, options: DataOptions & { system?: string; json?: boolean }) => {
      const file = catalogPolicy(name);
      if (checked(file, options.json))
        await diff(options, { system: options.system, json: options.json, text: file.text });
    });
}
