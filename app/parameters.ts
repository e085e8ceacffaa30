import { isRefusal, Refusal } from "../flow/refusal.ts";

export type Parameters = Readonly<Record<string, string | string[] | undefined>>;

export interface PageProps<Name extends string = never> {
  readonly params: Promise<Readonly<Record<Name, string>>>;
  readonly searchParams: Promise<Parameters>;
}

/** Empty if it is missing. Of several, the last. */
export const textIn = (parameters: Parameters, name: string): string => [parameters[name]].flat().at(-1)?.trim() ?? "";

export function requireWholeNumber(text: string, what: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new Refusal("invalid", `${what} must be a whole number, and "${text.slice(0, 40)}" is not.`);
}

/** A page shows a refusal's sentence itself, since Next hides the message of what a page throws. */
export async function orRefusal<Answer>(work: () => Promise<Answer>): Promise<Answer | Refusal> {
  try {
    return await work();
  } catch (error) {
    if (isRefusal(error)) return error;
    throw error;
  }
}
