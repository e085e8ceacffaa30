"use client";

import { Button } from "../ui/button.tsx";
import { TriangleAlert } from "../ui/icons.tsx";
import { DeadEnd } from "../ui/states.tsx";

export interface FailureProps {
  error: Error & { digest?: string };
  retry(): void;
}

export function PageFailure({ error, retry }: FailureProps) {
  return (
    <DeadEnd
      icon={TriangleAlert}
      title="This page could not be shown."
      action={<Button onClick={retry}>Try again</Button>}
    >
      The server may be unreachable, or what it read may have failed a check.
      {error.digest && (
        <>
          {" "}
          Its log has the cause, under <code>{error.digest}</code>.
        </>
      )}
    </DeadEnd>
  );
}
