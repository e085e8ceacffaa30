"use client";

import { useSearchParams } from "next/navigation";
import { type FormEvent, type KeyboardEvent, useState, useTransition } from "react";
import { LIMITS } from "../../flow/limits.ts";
import { counted, formatCount } from "../../flow/wording.ts";
import type { Found, Search } from "../../gate-worker/audit/index.ts";
import type { Kind } from "../../gate-worker/worker/index.ts";
import { callsThatWentAhead } from "../calls/went-ahead.ts";
import { AddToCase } from "../cases/add-link.tsx";
import { completeUpTo, isFarBehind } from "../list/coverage.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Checkbox, TextArea } from "../ui/field.tsx";
import { Search as SearchIcon } from "../ui/icons.tsx";
import { ProgressBar } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { Time } from "../ui/time.tsx";
import { describeHitLocation, HitList } from "./hit-list.tsx";
import { type Answered, newSearchName, recall, remember } from "./remembered.ts";

export interface SearchAnswer {
  readonly found?: Found;
  readonly refusal?: string;
}

interface ValueSearchProps {
  search(asked: Search): Promise<SearchAnswer>;
  viewer: string;
  /** Nothing is above the viewer's clearance. */
  seesAll: boolean;
  mayGoAbove: boolean;
  mayAudit: boolean;
}

const NOUNS: Record<Kind, string> = {
  iban: "IBAN",
  email: "address",
  link: "link",
  site: "domain",
  amount: "amount",
  code: "number",
  text: "text",
};

function Headline({ found, isComplete }: { found: Found; isComplete: boolean }) {
  const [first] = found.hits;
  const noun = NOUNS[found.kind];
  if (!first && isFarBehind(found.coverage)) return `This ${noun} was not found so far.`;
  if (!first) return `This ${noun} was not found${isComplete ? "" : " in what you are cleared for"}.`;
  return (
    <>
      This {noun} was seen {found.total === 1 ? "once," : `${formatCount(found.total)} times, first`} on{" "}
      <Time value={first.time} precision="day" />, in {describeHitLocation(first)}.
    </>
  );
}

function Scope({ found, isComplete }: { found: Found; isComplete: boolean }) {
  const { calls, wentAhead, kind, coverage } = found;
  return (
    <>
      {calls > 0 && `It was passed to ${callsThatWentAhead(calls, wentAhead)}. `}
      {kind === "text" && "A text is found as a whole value or field, and not as a part of one. "}
      {completeUpTo(coverage)}
      {coverage.size > 0 && `, but for erased or lost content${isComplete ? "" : " and content above your clearance"}`}.
    </>
  );
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function ValueSearch({ search, viewer, seesAll, mayGoAbove, mayAudit }: ValueSearchProps) {
  const name = useSearchParams().get("search");
  // Each answer is a new object, so that more hits under the same name are drawn.
  const [last, setLast] = useState<{ readonly under: string | null; readonly refusal?: string | undefined }>();
  const refusal = last?.under === name ? last.refusal : undefined;
  const remembered = recall(viewer, name);
  const { asked, found }: Partial<Answered> = (refusal === undefined && remembered) || {};
  const [isPending, startTransition] = useTransition();
  const isComplete = seesAll || found?.aboveClearance === true;

  function ask(next: Search) {
    if (next.value.length > LIMITS.valueBytes) return setLast({ under: name, refusal: "A value has at most 4 MiB." });
    startTransition(async () => {
      const answer = await search(next);
      if (!answer.found) return setLast({ under: name, refusal: answer.refusal });
      const isMore = next.after !== undefined && name !== null;
      const under = isMore ? name : newSearchName();
      const hits = [...(isMore ? (found?.hits ?? []) : []), ...answer.found.hits];
      remember(viewer, under, { asked: next, found: { ...answer.found, hits } });
      if (!isMore) history.pushState(null, "", `?search=${under}`);
      setLast({ under });
    });
  }

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    ask({ value: String(data.get("value")), aboveClearance: data.has("above") });
  }

  return (
    <>
      <div aria-live="polite">
        <PageHeader
          name="Value search"
          title={
            found ? (
              <Headline found={found} isComplete={isComplete} />
            ) : (
              "Has this value ever been seen, and where first?"
            )
          }
        >
          {found ? (
            <Scope found={found} isComplete={isComplete} />
          ) : (
            "The value that you search for is kept nowhere: not in the address, and not in the ledger."
          )}
        </PageHeader>
      </div>
      {/* A POST, so that even a submit before the page's script has loaded puts nothing in the address. */}
      <form key={name} method="post" onSubmit={submit} className="flex max-w-3xl flex-col gap-2">
        <div className="flex items-start gap-2">
          <TextArea
            label="Value"
            hint="An IBAN, email address, link, domain, amount or reference number, also inside a document; or a whole text."
            name="value"
            defaultValue={remembered?.asked.value}
            autoFocus={remembered !== undefined}
            rows={1}
            required
            autoComplete="off"
            spellCheck={false}
            onKeyDown={submitOnEnter}
            className="grow [&_textarea]:field-sizing-content [&_textarea]:max-h-48"
          />
          <Button type="submit" variant="primary" disabled={isPending} className="mt-6">
            <SearchIcon /> Search
          </Button>
        </div>
        {mayGoAbove && !seesAll && (
          <Checkbox
            name="above"
            defaultChecked={remembered?.asked.aboveClearance}
            label="Also search above my clearance"
            hint="It shows where, and no content. The ledger records that you searched."
          />
        )}
      </form>
      {name !== null && !remembered && !refusal && (
        <Notice>A search is kept only in the tab that made it, until that is reloaded. Enter the value again.</Notice>
      )}
      {isPending && <ProgressBar />}
      {refusal && <Notice tone="danger">{refusal}</Notice>}
      {found && isFarBehind(found.coverage) && (
        <Notice tone="warning" title="This search is not complete yet.">
          It covers {formatCount(found.coverage.size)} of the ledger's {formatCount(found.coverage.head)} events. Search
          again when the worker has caught up.
        </Notice>
      )}
      {found && found.partlySearched > 0 && (
        <Notice
          tone="warning"
          title={`${counted(found.partlySearched, "very large value")} could be searched only in part.`}
        />
      )}
      {found && found.hits.length > 0 && (
        <Card
          flush
          title="Oldest first"
          actions={
            mayAudit && (
              <AddToCase size="small" what={{ events: found.hits.map(({ index }) => index).join(",") }}>
                {found.next === null ? "Add to a case" : `Add these ${formatCount(found.hits.length)} to a case`}
              </AddToCase>
            )
          }
        >
          <HitList hits={found.hits} />
          {asked && found.next !== null && (
            <div className="border-t px-4 py-2">
              <Button size="small" disabled={isPending} onClick={() => ask({ ...asked, after: found.next ?? 0 })}>
                Show more of {formatCount(found.total)}
              </Button>
            </div>
          )}
        </Card>
      )}
    </>
  );
}
