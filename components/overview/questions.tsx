import { listHref } from "../list/list.ts";
import { Card } from "../ui/card.tsx";
import { ArrowRight } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";

const QUESTIONS = {
  "Who injected trust last quarter, and what followed?": listHref("/principals", "on:last-quarter"),
  "Why was a call blocked?": listHref("/calls", "verdict:block"),
  "Who vouched for a call that went out?": listHref("/calls", "verdict:allow"),
  "What did a bad document, key or approver reach?": "/trace",
  "Has this IBAN or address ever been seen?": "/search",
  "Which label and policy held at a given moment?": "/runs",
  "Who approves without looking?": "/principals/signers",
  "Who held which access on a given day?": "/principals/access",
  "Is there a call behind every line of a statement?": "/calls/reconcile",
};

export function Questions() {
  return (
    <Card flush title="Start from a question">
      <ul className="-mr-px -mb-px grid text-[13px] sm:grid-cols-2 xl:grid-cols-3">
        {Object.entries(QUESTIONS).map(([question, href]) => (
          <li key={href} className="border-r border-b">
            <Link
              href={href}
              className="flex h-full items-center justify-between gap-2 px-4 py-2.5 -outline-offset-2 hover:bg-sunken hover:text-accent"
            >
              {question}
              <ArrowRight className="size-3.5 shrink-0 text-muted" />
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
