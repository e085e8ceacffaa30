import { type Column, type SQL, sql } from "drizzle-orm";

/** `inArray` binds each value apart, and a statement takes at most 65,535 parameters. This binds one array. */
export const isAnyOf = (column: Column, values: readonly (string | number)[]): SQL =>
  sql`${column} = any(${sql.param(values)}::${sql.raw(column.getSQLType())}[])`;
