import { ask, type Store, unavailable } from "./store.ts";

/**
 * A commit that stops waiting for a synchronous standby, as a time-out makes it, still reports success, with a warning.
 * A promotion could lose it, so here it is a commit whose fate is unknown.
 */
export async function replicated<Result>({ standbyWaits }: Store, commit: () => Promise<Result>): Promise<Result> {
  const before = standbyWaits?.cancelled;
  const result = await commit();
  if (standbyWaits?.cancelled !== before) throw unavailable(new Error("its standby did not confirm a commit"));
  return result;
}

/**
 * Such a commit is shown to every reader, and so is one that was waiting when the primary restarted. This waits until
 * the standby has all that has been read so far, by committing an empty message behind it. Raw: it calls functions and reads no table.
 */
export async function awaitStandby(store: Store): Promise<void> {
  if (store.standbyWaits === undefined) return;
  await replicated(store, () =>
    ask(store.sql`
      select pg_logical_emit_message(true, 'flowledger', ''),
        case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', true) end
      where current_setting('synchronous_standby_names') <> '' and not pg_is_in_recovery()`),
  );
}
