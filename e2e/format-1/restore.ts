import { cpSync, readFileSync } from "node:fs";
import { migrate } from "../../db/migrate.ts";
import { stored } from "./read.ts";

/** Puts the stored ledger and its keys into a test's database and folder, and migrates it. */
export async function restore({ database: { sql }, folder }) {
  await sql.unsafe("drop schema public cascade; create schema public");
  await sql.unsafe(readFileSync(stored("database.sql"), "utf8"));
  cpSync(stored("data"), folder, { recursive: true });
  await migrate(sql);
}
