"use client";

import { unstable_rethrow } from "next/navigation";
import { useState, useTransition } from "react";
import { isRefusal } from "../../flow/refusal.ts";
import type { ActionResult } from "../ui/action-form.tsx";
import { Notice } from "../ui/notice.tsx";

const FAILED = "That did not go through. Reload the page and try again.";

/** For a button whose work is done partly by the authenticator and partly by the server. */
export function useCeremony() {
  const [{ refusal, done }, setResult] = useState<ActionResult>({});
  const [isPending, startTransition] = useTransition();

  function perform(work: () => Promise<ActionResult>): void {
    setResult({});
    startTransition(async () => {
      const result = await work().catch((error): ActionResult => {
        unstable_rethrow(error);
        return { refusal: isRefusal(error) ? error.message : FAILED };
      });
      setResult(result);
    });
  }

  const outcome = (refusal && <Notice tone="danger">{refusal}</Notice>) || (done && <Notice tone="ok">{done}</Notice>);
  return { perform, isPending, outcome };
}
