import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withoutTriggers } from "../../../db/database.testing.ts";
import { tableNames } from "../../../db/grants.ts";
import { keepMirrorUp } from "../../integrity/mirror/keep-up.ts";
import { recover } from "./recover.ts";

let backups = 0;

/** Copies every table, and returns the way to put them back. The data folder is left as it is. */
export async function backUp({ place: { database } }) {
  backups += 1;
  const schema = `backup_${backups}`;
  const tables = await tableNames(database.sql);
  const each = (statement) => tables.map(statement).join(";");
  await withoutTriggers(
    database,
    `create schema ${schema}; ${each((name) => `create table ${schema}.${name} as table ${name}`)}`,
  );
  return () =>
    withoutTriggers(
      database,
      each((name) => `delete from ${name}; insert into ${name} table ${schema}.${name}`),
    );
}

export const mirrorIn = ({ place }) => join(place.folder, "tiles");

export const mirrorNow = ({ services }) => keepMirrorUp(services, new AbortController().signal);

/** Previews a recovery of a deployment whose log is closed. */
export function preview(deployment, order = {}) {
  const { database, folder, keys } = deployment.services;
  return recover({ database, folder, keys }, { mirror: mirrorIn(deployment), given: [], ...order });
}

/** Previews, confirms, and opens the log again. */
export async function recoverNow(deployment, order = {}) {
  const { code } = await preview(deployment, order);
  const outcome = await preview(deployment, { ...order, confirmed: { code, reason: "The disk failed" } });
  await deployment.reopen();
  return outcome;
}

/** Runs `work` while a file is changed or removed, and puts it back. */
export async function whileChanged(path, change, work) {
  cpSync(path, `${path}.aside`);
  const content = change(readFileSync(path));
  if (content === undefined) rmSync(path);
  else writeFileSync(path, content);
  await work();
  cpSync(`${path}.aside`, path);
  rmSync(`${path}.aside`);
}
