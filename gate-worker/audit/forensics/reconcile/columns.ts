import { normalIban } from "../../../../flow/types/iban.ts";
import { isDay } from "./days.ts";
import { COLUMNS, type Column, type Columns } from "./request.ts";
import { looksLikeSum } from "./sums.ts";

/** Headers as banks write them, without case, accents, spaces or marks. An earlier pattern is the better guess. */
const NAMES: Record<Column, readonly RegExp[]> = {
  date: [/^(booking|posting|transaction)date|^buchungs(tag|datum)/, /date|datum|^buchung$|fecha|^data|valuta/],
  amount: [
    /^(debit|paidout|moneyout|withdrawal|soll$|belastung)(?!.*credit)/,
    /amount|betrag|^umsatz(in)?(eur)?$|montant|import[eo]|bedrag|^sum$/,
  ],
  currency: [/currency|wahrung|waehrung|devise|^ccy$|moneda/],
  direction: [/^(debitcredit|creditdebit|sollhaben|afbij|drcr|crdr|dc|cd|sh)(indicator|kennzeichen)?$/],
  account: [/iban/, /accountn|^account$|konto(nummer)?$|tegenrekening/],
  reference: [/endtoend|(bank|transaction|booking)(ref|id)/, /^(?!mandat|payment).*(referen|^ref$)/],
  purpose: [
    /purpose|verwendungszweck|remittance|paymentreference/,
    /description|details|memo|libelle|narrative|concepto|text$/,
  ],
};

const folded = (cell: string) =>
  cell
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z]/g, "");

/** How many kinds of column a row names. */
export const kindsNamedIn = (cells: readonly string[]): number =>
  COLUMNS.filter((column) =>
    cells.some((cell) => cell.length < 60 && NAMES[column].some((name) => name.test(folded(cell)))),
  ).length;

const LOOKS: Partial<Record<Column, (cell: string) => boolean>> = {
  date: isDay,
  account: (cell) => normalIban(cell) !== undefined,
  amount: (cell) => looksLikeSum(cell) && /[.,]\d\d?\D*$/.test(cell),
};
const ROWS_LOOKED_AT = 50;

/** By header where that says, and else by what the cells hold. Only a proposal: the reader sees it, and can change it. */
export function guessColumns(header: readonly string[], rows: readonly (readonly string[])[]): Columns {
  const cellsOf = (place: number) => rows.slice(0, ROWS_LOOKED_AT).flatMap((cells) => cells[place] || []);
  const guessed: Columns = {};
  const free = () =>
    [...header.keys()].filter((place) => !Object.values(guessed).includes(place) && cellsOf(place).length > 0);
  const take = (column: Column, places: number[]) => {
    // Of two IBAN columns, the one that never changes is the statement's own account.
    if (column === "account") places.sort((a, b) => new Set(cellsOf(b)).size - new Set(cellsOf(a)).size);
    if (places[0] !== undefined) guessed[column] ??= places[0];
  };
  for (const column of COLUMNS) {
    for (const name of NAMES[column])
      take(
        column,
        free().filter((place) => name.test(folded(header[place] ?? ""))),
      );
  }
  for (const column of COLUMNS) {
    const looks = LOOKS[column];
    if (looks)
      take(
        column,
        free().filter((place) => cellsOf(place).filter(looks).length > cellsOf(place).length / 2),
      );
  }
  return guessed;
}
