import { kept } from "../../../core/index.ts";
import type { PaymentColumn } from "../../../worker/index.ts";
import { parseUnits } from "../units.ts";
import { Column } from "./column.ts";

export interface Money {
  readonly units: bigint;
  readonly currency: string;
}

function parseMoney(text: string): Money {
  const [decimal = "", currency = ""] = text.split(" ");
  return { units: parseUnits(decimal), currency };
}

const keepTexts = (name: PaymentColumn) => kept((services) => new Column(services, name, String));

export const amounts = kept((services) => new Column(services, "amount", parseMoney));
export const accounts = keepTexts("account");
export const argumentReferences = keepTexts("reference");
export const outcomeReferences = keepTexts("outcome-reference");
