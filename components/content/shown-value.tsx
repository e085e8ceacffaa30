import type { Json } from "../../flow/json.ts";
import { formatAmount, parseAmount } from "../../flow/types/amount.ts";
import type { Shown } from "../../gate-worker/worker/index.ts";
import { Badge } from "../ui/badge.tsx";
import { DatabaseBackup, Eraser, EyeOff } from "../ui/icons.tsx";
import { Untrusted, UntrustedBlock } from "../ui/untrusted.tsx";

/** What fits on a line or two. Anything longer gets a box of its own. */
const LINE_LENGTH = 120;

export function textOfContent(content: Json, indent?: number): string {
  if (typeof content === "string") return content;
  const amount = parseAmount(content);
  return amount ? formatAmount(amount) : JSON.stringify(content, null, indent);
}

function Withheld({ value }: { value: Exclude<Shown, { state: "shown" }> }) {
  if (value.state === "lost") {
    return (
      <Badge icon={DatabaseBackup} title="Its event came back from a mirror after a restore. A mirror holds no content">
        lost in recovery
      </Badge>
    );
  }
  return value.state === "erased" ? (
    <Badge icon={Eraser} title="Erased from the vault. Its commitment stays in the ledger">
      erased
    </Badge>
  ) : (
    <Badge icon={EyeOff} title={`It is ${value.level}, which is above your clearance`}>
      hidden
    </Badge>
  );
}

/** For a table's cell: cut to a line. */
export function ShownBriefly({ value, length = LINE_LENGTH }: { value: Shown; length?: number }) {
  if (value.state !== "shown") return <Withheld value={value} />;
  const text = textOfContent(value.content).replace(/\s+/g, " ");
  return <Untrusted>{text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text}</Untrusted>;
}

export function ShownValue({ value }: { value: Shown }) {
  if (value.state !== "shown") return <Withheld value={value} />;
  const line = textOfContent(value.content);
  if (line === "") return <span className="text-muted">(empty)</span>;
  if (line.length <= LINE_LENGTH && !line.includes("\n"))
    return <Untrusted className="whitespace-pre-wrap">{line}</Untrusted>;
  return <UntrustedBlock>{textOfContent(value.content, 2)}</UntrustedBlock>;
}
