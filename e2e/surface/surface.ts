import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { commandNames, loadCommand } from "../../cli/command-files.ts";
import { testDeployment } from "../../gate-worker/core/services.testing.ts";
import { describeExports } from "./exports.ts";

export const snapshotPath = (name) => fileURLToPath(new URL(name, import.meta.url));

/** What users build on, as text, by the name of its snapshot. Descriptions are left out: their words may change. */
export const SURFACE = {
  "openapi.json": describeApi,
  "exports.txt": describeExports,
  "commands.txt": describeCommands,
};

async function describeApi() {
  const deployment = await testDeployment();
  const document = await Promise.resolve(deployment.app.request("/v1/openapi.json"))
    .then((response) => response.json())
    .finally(deployment.destroy);
  const withoutWords = (key, value) =>
    typeof value === "string" && ["description", "summary"].includes(key) ? undefined : value;
  return `${JSON.stringify({ ...document, info: { ...document.info, version: "" } }, withoutWords, 1)}\n`;
}

async function describeCommands() {
  const program = new Command("flowledger");
  for (const name of commandNames()) (await loadCommand(name)).register(program);
  return program.commands.map((command) => describeCommand(command, program.name())).join("");
}

function describeCommand(command, parent) {
  const name = `${parent} ${command.name()}`;
  const operands = command.registeredArguments.map((operand) => {
    const shown = (operand.argChoices?.join("|") ?? operand.name()) + (operand.variadic ? "..." : "");
    return operand.required ? ` <${shown}>` : ` [${shown}]`;
  });
  const options = command.options.map(({ flags, mandatory, argChoices, defaultValue, envVar }) => {
    const traits = [
      mandatory && "required",
      argChoices?.join("|"),
      defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
      envVar && `or $${envVar}`,
    ];
    return `  ${[flags, ...traits].filter(Boolean).join(", ")}\n`;
  });
  const below = command.commands.map((each) => describeCommand(each, name));
  return `${name}${operands.join("")}\n${options.sort().join("")}${below.join("")}`;
}
