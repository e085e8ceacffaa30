"use client";

import { unstable_rethrow } from "next/navigation";
import { createContext, type FormEvent, type ReactNode, use, useState, useTransition } from "react";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";
import { Secret } from "./secret.tsx";

export interface ActionResult {
  readonly refusal?: string;
  readonly done?: string;
  /** Shown once, with a button that copies it. */
  readonly secret?: string;
}

export type FormAction = (data: FormData) => Promise<ActionResult>;

const UNANSWERED = "The server gave no answer, so this may or may not have happened. Reload the page to see.";

const Pending = createContext(false);

interface ActionFormProps {
  action: FormAction;
  className?: string;
  children: ReactNode;
}

/** A form for a server action made with `attempt`. What was typed is kept after a refusal, and cleared after success. */
export function ActionForm({ action, className = "flex flex-col gap-3", children }: ActionFormProps) {
  const [result, setResult] = useState<ActionResult>({});
  const [isPending, startTransition] = useTransition();

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form, (event.nativeEvent as SubmitEvent).submitter);
    startTransition(async () => {
      const answer = await action(data).catch((error): ActionResult => {
        unstable_rethrow(error);
        return { refusal: UNANSWERED };
      });
      setResult(answer);
      if (answer.refusal === undefined) form.reset();
    });
  }

  return (
    // `action` serves a form that is sent before the page's scripts have loaded.
    <form action={action as (data: FormData) => Promise<never>} onSubmit={submit} className={className}>
      <Pending value={isPending}>{children}</Pending>
      {result.refusal && <Notice tone="danger">{result.refusal}</Notice>}
      {result.done && <Notice tone="ok">{result.done}</Notice>}
      {result.secret && <Secret>{result.secret}</Secret>}
    </form>
  );
}

export function SubmitButton({ disabled, className = "self-start", ...props }: Parameters<typeof Button>[0]) {
  const isPending = use(Pending);
  return <Button type="submit" variant="primary" disabled={isPending || disabled} className={className} {...props} />;
}
