import type { RequestView, Submission } from "../../gate-worker/approvals/index.ts";
import { EnrolKey } from "../signing/enrol-key.tsx";
import type { ViewerKeyring } from "../signing/keyring.ts";
import { Card, Disclosure } from "../ui/card.tsx";
import { Notice } from "../ui/notice.tsx";
import { Coverage } from "./coverage.tsx";
import { SignForm, type SignResult } from "./sign-form.tsx";

function unseenOf({ content, arguments: passed }: RequestView): string | undefined {
  if (!content) return "You can approve only what you have seen. Show the request first.";
  const isWhole = passed.filter(({ commitment }) => commitment !== undefined).length === content.values.length;
  return isWhole ? undefined : "A value of this call has been erased, so it can no longer be approved.";
}

interface DecisionCardProps {
  view: RequestView;
  submit(submission: Submission): Promise<SignResult>;
  keyring: ViewerKeyring;
}

export function DecisionCard({ view, submit, keyring }: DecisionCardProps) {
  const { log, opened, part, content } = view;
  if (part.decisions.length === 0) return part.bar && <Notice>{part.bar}</Notice>;

  const confirmations = (content?.confirmations ?? []).filter(({ rule }) =>
    part.confirmed.some(([due]) => due === rule),
  );
  const mayApprove = part.decisions.includes("approve");
  return (
    <Card
      title={mayApprove ? "Your decision" : "Stop it"}
      description={!mayApprove && "Until the agent uses it, you can still stop this call."}
    >
      {part.keys.length === 0 ? (
        <div className="flex flex-col gap-3">
          <p>
            {keyring.keys.length > 0 ? "This request takes passkeys only." : "You have no signing key yet."} Make one
            here, once. It stays on your device, so nobody else can sign in your name, not even this server.
          </p>
          <EnrolKey keyring={keyring} passkeyOnly={!part.takesBrowserKey} />
        </div>
      ) : (
        <SignForm
          key={`${opened.index} ${mayApprove}`}
          log={log}
          opened={opened}
          part={part}
          confirmations={confirmations}
          unseen={unseenOf(view)}
          submit={submit}
        >
          <Coverage view={view} />
        </SignForm>
      )}
      {part.keys.length > 0 && (
        <div className="mt-3">
          <Disclosure summary="No key on this device?" open={keyring.waiting !== undefined}>
            <EnrolKey keyring={keyring} passkeyOnly={!part.takesBrowserKey} />
          </Disclosure>
        </div>
      )}
    </Card>
  );
}
