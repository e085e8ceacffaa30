"use client";

import { usePathname } from "next/navigation";
import { type FormEvent, useEffect, useState, useTransition } from "react";
import { counted } from "../../flow/wording.ts";
import type { SavedView } from "../../gate-worker/audit/index.ts";
import type { FormAction } from "../ui/action-form.tsx";
import { Button } from "../ui/button.tsx";
import { Checkbox, TextField } from "../ui/field.tsx";
import { X } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { Notice } from "../ui/notice.tsx";
import { Time } from "../ui/time.tsx";
import { Untrusted } from "../ui/untrusted.tsx";
import { useAddress } from "./address.tsx";
import type { List } from "./list.ts";

type InBrowser = readonly { readonly name: string; readonly query: string }[];

const ROW = "-my-1 flex items-start justify-between gap-2";

function ForgetButton({ name, onClick }: { name: string; onClick(): void }) {
  return (
    <Button variant="quiet" size="small" aria-label={`Forget ${name}`} onClick={onClick}>
      <X />
    </Button>
  );
}

function InLedger({ saved: { index, name, owner, isOwn, shared, watched, matched } }: { saved: SavedView }) {
  const own = [shared && "Shared", watched && (shared ? "watched" : "Watched")].filter(Boolean).join(" and ");
  return (
    <div className="min-w-0">
      <Link href={`/views/${index}`} className="link block truncate">
        <Untrusted>{name}</Untrusted>
      </Link>
      <p className="text-muted text-xs">
        {isOwn ? own || "Only for you" : <Untrusted>{`Shared by ${owner.name}`}</Untrusted>}
        {matched && (
          <>
            : {counted(matched.rows, "new row")} at <Time value={matched.time} precision="minute" />
          </>
        )}
      </p>
    </div>
  );
}

/**
 * A view for oneself is a convenience, and stays in this browser. One that is shared or watched is in the ledger. So is one
 * with values of content, since the browser would offer it to whoever signs in next, and no erasure would reach it.
 */
export function SavedViews({ list: { view, wholeQuery, views, answer } }: { list: List }) {
  const { ask, parameters } = useAddress();
  const slot = `flowledger-views:${usePathname()}`;
  const [local, setLocal] = useState<InBrowser>([]);
  const [refusal, setRefusal] = useState<string>();
  const [isPending, startTransition] = useTransition();
  useEffect(() => setLocal(JSON.parse(localStorage.getItem(slot) ?? "[]")), [slot]);

  const without = (name: string) => local.filter((one) => one.name !== name);
  function keep(kept: InBrowser) {
    localStorage.setItem(slot, JSON.stringify(kept));
    setLocal(kept);
  }
  const send = (action: FormAction, data: FormData, form?: HTMLFormElement) =>
    startTransition(async () => {
      const result = await action(data);
      setRefusal(result.refusal);
      if (!result.refusal) form?.reset();
    });
  function forget({ index }: SavedView) {
    const data = new FormData();
    data.set("saved", String(index));
    send(views.forget, data);
  }
  function save(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    const query = parameters.get("q") ?? "";
    if (data.has("shared") || data.has("watched") || query.includes("sealed:")) {
      // The menu has just closed itself, and the answer is shown in it.
      form.closest("details")?.setAttribute("open", "");
      return send(views.save, data, form);
    }
    const name = String(data.get("name")).trim();
    if (local.some((one) => one.name === name)) {
      form.closest("details")?.setAttribute("open", "");
      return setRefusal(`You have a view named "${name}" already. Remove it, or choose another name.`);
    }
    keep([...local, { name, query }]);
    setRefusal(undefined);
    form.reset();
  }

  return (
    <>
      {views.saved.map((saved) => (
        <div key={saved.index} className={ROW}>
          <InLedger saved={saved} />
          {(saved.isOwn || views.mayForgetAny) && <ForgetButton name={saved.name} onClick={() => forget(saved)} />}
        </div>
      ))}
      {local.map(({ name, query }) => (
        <div key={name} className={ROW}>
          <div className="min-w-0">
            <button type="button" onClick={() => ask(query)} className="link block max-w-full truncate">
              {name}
            </button>
            <p className="text-muted text-xs">In this browser</p>
          </div>
          <ForgetButton name={name} onClick={() => keep(without(name))} />
        </div>
      ))}
      {refusal && <Notice tone="danger">{refusal}</Notice>}
      {wholeQuery === "" || !answer ? (
        <p className="text-[13px] text-muted">Filter this list, then save, share or watch the view here.</p>
      ) : (
        <form onSubmit={save} className="flex flex-col gap-2">
          <input type="hidden" name="view" value={view} />
          <input type="hidden" name="q" value={wholeQuery} />
          <TextField label="Save this view as" name="name" required maxLength={60} />
          <Checkbox name="shared" label="Share it" hint="With all who may read its systems and its values." />
          <Checkbox name="watched" label="Watch it" hint="New rows are announced where notifications go." />
          <Button type="submit" disabled={isPending} className="self-start">
            Save
          </Button>
        </form>
      )}
    </>
  );
}
