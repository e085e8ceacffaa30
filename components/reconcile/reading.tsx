import type { Choices, Column, Doubt, Reconciliation } from "../../gate-worker/audit/index.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { SelectField, TextField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

export type Choose = (changes: Choices) => void;

const COLUMN_NAMES: Record<Column, string> = {
  date: "Date",
  amount: "Amount",
  currency: "Currency",
  account: "Payee's account",
  reference: "Bank's reference",
  purpose: "Purpose",
  direction: "Debit or credit mark",
};

const READINGS = {
  dateOrder: { label: "Dates", options: { "day-first": "Day first", "month-first": "Month first" } },
  decimalMark: { label: "Decimal mark", options: { point: "Point: 1,234.50", comma: "Comma: 1.234,50" } },
  payments: {
    label: "Payments are",
    options: { negative: "Negative amounts", positive: "Positive amounts", all: "All lines" },
  },
};

const GRID = "grid grid-cols-2 gap-3 md:grid-cols-4 xl:grid-cols-7";

export function DoubtNotice({ doubt: { about, message }, choose }: { doubt: Doubt; choose: Choose }) {
  const { label, options } = READINGS[about];
  return (
    <Notice tone="warning" title={<Untrusted>{message}</Untrusted>}>
      <p className="mt-2 flex flex-wrap items-center gap-2">
        {label}:
        {Object.entries(options).map(([value, name]) => (
          <Button key={value} onClick={() => choose({ [about]: value })}>
            {name}
          </Button>
        ))}
      </p>
    </Notice>
  );
}

interface ReadingProps {
  file: Reconciliation;
  chosen: Choices;
  choose: Choose;
}

function ColumnFields({ file: { header, firstRow, ...file }, chosen, choose }: ReadingProps) {
  const columns = chosen.columns ?? file.columns;
  const named = header.map((name, place) => ({ name, place }));
  function pick(column: string, place: string) {
    const others = Object.entries(columns).filter(([name]) => name !== column);
    choose({ columns: Object.fromEntries(place === "" ? others : [...others, [column, Number(place)]]) });
  }
  return Object.entries(COLUMN_NAMES).map(([column, label]) => {
    const place = columns[column as Column];
    return (
      <SelectField
        key={column}
        label={label}
        hint={place !== undefined && <Untrusted>{(firstRow[place] ?? "").slice(0, 40)}</Untrusted>}
        value={place ?? ""}
        onChange={({ target }) => pick(column, target.value)}
      >
        <option value="">(none)</option>
        {named.map(({ name, place }) => (
          <option key={place} value={place}>
            {name.slice(0, 60)}
          </option>
        ))}
      </SelectField>
    );
  });
}

/** How the file is read. Each change compares it again. */
export function Reading(props: ReadingProps) {
  const { file, chosen, choose } = props;
  const { readAs, period } = file.comparison ?? {};
  const typed = (name: "from" | "to" | "query", shown: string) => ({
    defaultValue: shown,
    onBlur: ({ target: { value } }: { target: { value: string } }) =>
      value !== shown && choose({ [name]: value || undefined }),
    onKeyDown: (event: { key: string; currentTarget: HTMLElement }) =>
      event.key === "Enter" && event.currentTarget.blur(),
  });
  const [from, to] = [chosen.from ?? period?.from ?? "", chosen.to ?? period?.to ?? ""];
  return (
    <Card
      className="max-md:order-last"
      title="How the file is read"
      description="The columns are a guess from its header and its cells. Change any that is wrong."
    >
      <div className={GRID}>
        <ColumnFields {...props} />
      </div>
      <div className={`${GRID} mt-3 border-t pt-3`}>
        {Object.entries(READINGS).map(([about, { label, options }]) => (
          <SelectField
            key={about}
            label={label}
            value={chosen[about as Doubt["about"]] ?? readAs?.[about as Doubt["about"]] ?? ""}
            onChange={({ target }) => choose({ [about]: target.value || undefined })}
          >
            <option value="">As the file shows</option>
            {Object.entries(options).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </SelectField>
        ))}
        <TextField key={`from ${from}`} type="date" label="Calls from" {...typed("from", from)} />
        <TextField key={`to ${to}`} type="date" label="Calls to" {...typed("to", to)} />
        <TextField
          label="Only these calls"
          placeholder="system:payables tool:sepa_pay"
          className="col-span-2"
          {...typed("query", chosen.query ?? "")}
        />
      </div>
    </Card>
  );
}
