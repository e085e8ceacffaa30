import { readFileSync } from "node:fs";

/** The environment variable `name`, or the text of the file that `name_FILE` gives, less its final line break. */
export function secretVariable(name: string): string | undefined {
  const { [name]: value, [`${name}_FILE`]: path } = process.env;
  if (!path) return value || undefined;
  if (value) throw unusable(`Set ${name} or ${name}_FILE, not both.`);
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path)).replace(/[\r\n]+$/, "");
  } catch (cause) {
    throw unusable(`${name}_FILE cannot be read: ${(cause as Error).message}.`);
  }
  if (text === "") throw unusable(`${name}_FILE names an empty file.`);
  return text;
}

/** With a code, so that a command reports it as bad input and without a stack. */
function unusable(message: string): Error {
  return Object.assign(new Error(message), { code: "invalid" });
}
