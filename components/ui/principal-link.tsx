import { KeyRound, SquareTerminal, User } from "./icons.tsx";
import { Link } from "./link.tsx";
import { Untrusted } from "./untrusted.tsx";

/** Where no name is known, or it was erased, the start of the id tells principals apart. */
export function principalName(id: string, name?: string | null): string {
  if (id === "console") return "Console";
  return name ?? `${id.startsWith("p_") ? "Person" : "Key"} ${id.slice(2, 8)}`;
}

function iconOf(id: string) {
  if (id === "console") return SquareTerminal;
  return id.startsWith("p_") ? User : KeyRound;
}

interface PrincipalLinkProps {
  id: string;
  name?: string | null | undefined;
  /** Filters their page. */
  query?: string;
}

export function PrincipalLink({ id, name, query }: PrincipalLinkProps) {
  const search = query ? `?${new URLSearchParams({ q: query })}` : "";
  const Icon = iconOf(id);
  return (
    <Link
      href={`/principals/${id}${search}`}
      className="inline-block underline decoration-line-strong underline-offset-2 hover:text-accent"
    >
      <Icon className="mr-1 inline size-[1em] align-[-0.125em] text-muted" />
      <Untrusted>{principalName(id, name)}</Untrusted>
    </Link>
  );
}
