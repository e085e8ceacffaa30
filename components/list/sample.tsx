"use client";

import type { FormEvent } from "react";
import { counted, formatCount } from "../../flow/wording.ts";
import { formatQuery, parseQuery } from "../../gate-worker/audit/browser.ts";
import type { View } from "../../gate-worker/audit/index.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { FIRST_PAGE, useAddress } from "./address.tsx";
import { type Answer, type List, NOUNS } from "./list.ts";

const USUAL_SIZE = 25;

/** Closes the population at the last event, so that the same address draws the same rows after the ledger has grown. */
function pinned(query: string, size: number): string {
  const terms = parseQuery(query);
  return terms.some(({ field, negated }) => field === "index" && !negated)
    ? query
    : `${formatQuery(terms)} index:..${size - 1}`.trim();
}

export function SampleForm({ query, answer: { page, sample } }: { query: string; answer: Answer<View> }) {
  const { go } = useAddress();
  function draw(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    const seed = String(data.get("seed")).trim() || crypto.randomUUID().slice(0, 8);
    go({ ...FIRST_PAGE, live: null, q: pinned(query, page.coverage.size), seed, size: String(data.get("size")) });
  }
  return (
    <form onSubmit={draw} className="flex flex-col gap-3">
      <TextField label="Rows" name="size" type="number" min={1} required defaultValue={sample?.size ?? USUAL_SIZE} />
      <TextField label="Seed" name="seed" hint="The same seed draws the same rows. Leave it empty for a new one." />
      <Button type="submit" variant="primary" className="self-start">
        Draw a sample
      </Button>
    </form>
  );
}

export function SampleNotice({ list: { view, wholeQuery, answer } }: { list: List }) {
  const { hrefWith } = useAddress();
  if (!answer?.sample) return null;
  const { seed, size } = answer.sample;
  return (
    <Notice>
      A random sample of {formatCount(answer.page.rows.length)} from {counted(answer.page.total, NOUNS[view])}, with the
      seed{" "}
      <code>
        <Untrusted>{seed}</Untrusted>
      </code>
      .{" "}
      <Link href={`/sample?${new URLSearchParams({ view, q: wholeQuery, seed, size: String(size) })}`}>
        Print a sheet for each
      </Link>
      , or <Link href={hrefWith({ seed: null, size: null, row: null })}>show all rows</Link>.
    </Notice>
  );
}
