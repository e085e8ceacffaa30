import { getTableName } from "drizzle-orm";
import { newestRules } from "../../../flow/rules.ts";
import type { Keys } from "../../../ledger/keys.ts";
import type { Check } from "../checks/check.ts";
import { checkLinks } from "../checks/links.ts";
import { checkPayments } from "../checks/payments.ts";
import { checkDependencies, checkTerms } from "../checks/segments.ts";
import { checkTallies } from "../checks/tallies.ts";
import { checkTokens } from "../checks/tokens.ts";
import { paymentSegments } from "../payments/segments.ts";
import { valueIndex } from "../search/value-index.ts";
import { dependencySegments } from "../trace/segments.ts";
import { links } from "./links.ts";
import type { PagedProjection, Projection } from "./projection.ts";
import { runTallies } from "./run-tallies.ts";
import { termSegments } from "./term-segments.ts";

/** Whoever can write to the database can change any of these, so each comes with a check against the leaves. */
export const PROJECTIONS: readonly ((Projection | PagedProjection) & { readonly check: Check })[] = [
  { ...termSegments, check: checkTerms },
  { ...links, check: checkLinks },
  { ...runTallies, check: checkTallies },
  { ...dependencySegments, check: checkDependencies },
  { ...paymentSegments, check: checkPayments },
  { ...valueIndex, check: checkTokens },
];

const LAYOUTS = PROJECTIONS.map(({ tables, version }) => `${tables.map(getTableName).join("+")}@${version}`).join(" ");

/**
 * What was written under any other version is dropped. Its MACs and search tokens make the secret a part of it. So are
 * the rules: a worker of the first release that outlives an upgrade takes the later events for faults, and stores those.
 */
export function formatProjectionsVersion({ secret }: Keys): string {
  const version = `${LAYOUTS} rules@${newestRules().version}`;
  return secret.number === 1 ? version : `${version} secret@${secret.number}`;
}
