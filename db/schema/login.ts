import { index, pgTable, timestamp } from "drizzle-orm/pg-core";
import { bytea } from "../bytea.ts";
import { secretNumber } from "./ledger.ts";

/** Logins and sign-ins under way, sealed with a key that the database does not hold. Emptying it signs everyone out. */
export const logins = pgTable(
  "logins",
  {
    name: bytea("name").primaryKey(),
    sealed: bytea("sealed").notNull(),
    expires: timestamp("expires", { withTimezone: true }).notNull(),
    secret: secretNumber(),
  },
  (table) => [index("logins_expires").on(table.expires)],
);
