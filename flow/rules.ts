import { LIMITS } from "./limits.ts";
import { Refusal } from "./refusal.ts";

// biome-ignore format: grouped by where they stand
const FIRST_KEYWORDS = [
  "trusted", "endorsed", "untrusted", "public", "internal", "confidential", "secret",
  "text", "json", "yaml", "bash", "repl", "write", "edit", "subagent", "true", "false",
  "source", "list", "tool", "allow", "deny", "endorse", "release", "approve", "limit",
  "critical", "writable", "pinned", "lookup", "is", "up", "to", "returns", "Text", "Int", "Enum", "List",
  "when", "as", "one", "of", "and", "or", "not", "no", "in", "links", "domain", "length",
  "by", "within", "passkey", "only", "confirm", "showing", "bits", "per", "element", "run",
];

// biome-ignore format: grouped by where they stand
const CONTROL_KEYWORDS = [
  "once", "require", "before", "with", "sum", "count", "from", "lists",
  "some", "has", "readers", "recipients", "after",
];

const FEED_KEYWORDS = ["feed", "may", "add", "remove", "rows", "change", "propose"];

const FIRST_LIMITS = {
  nesting: 64,
  valuesPerRun: 100_000,
  policyBytes: 1024 * 1024,
  openProposals: 20,
  argumentsPerCall: 64,
  bitsPerElement: 16,
  bitsPerRun: 256,
};

/**
 * All that differs between the versions of the rules: one row for each difference, with its value in each version.
 * Code reads a row, and never compares version numbers. A released column is never edited, since history replays by it.
 */
const TABLE = {
  /** The keywords of the policy language. Any other word is a plain name, whatever a later version makes of it. */
  keywords: { 1: FIRST_KEYWORDS, 2: [...FIRST_KEYWORDS, ...CONTROL_KEYWORDS, ...FEED_KEYWORDS, "errors"] },

  /** The forms that need no keyword of their own: fields of arguments, maps, `deny … when`, and `a == b`. */
  controlSyntax: { 1: false, 2: true },

  /** A trusted field of a result offers a match though the call's arguments were untrusted, if the gate guarded them. */
  issuedFields: { 1: false, 2: true },

  /** A text that is written in groups, as an account is, also matches without them. */
  groupedText: { 1: false, 2: true },

  /** A word of prose such as `$150` offers its number. */
  pricesAreNumbers: { 1: false, 2: true },

  /** Two texts that differ only in case, spaces or invisible characters are not known to differ. */
  lookAlikesAreInDoubt: { 1: false, 2: true },

  /** A new file for a blocklist widens though no row is seen to leave, since the old one may have been erased. */
  blocklistFilesWiden: { 1: false, 2: true },

  /** Content that holds a stand-in is untrusted. As an argument it passes no typed rule, condition or bound. */
  unreadIsUntrusted: { 1: false, 2: true },

  /** `Int` and `Number` take an integer past 2^53, as its digits, and match it exactly. */
  wideIntegers: { 1: false, 2: true },

  /** What a run sent out and the gate can no longer read withholds every later match, except in the person's prompt. */
  promptsOutliveSent: { 1: false, 2: true },

  /** Choices among the rows of trusted lists have a bit budget of their own, and a policy may raise any budget. */
  listBudgets: { 1: false, 2: true },

  /** A key with the right may load a list, and needs no signature for the changes that the policy leaves to a feed. */
  listFeeds: { 1: false, 2: true },

  /** Views that are shared or watched are events, which an instance of the first release would take for faults. */
  savedViews: { 1: false, 2: true },

  /** Reports are ordered by a schedule, which is an event. */
  scheduledReports: { 1: false, 2: true },

  /** The records of reports and purges have a stream of their own. */
  routineStream: { 1: false, 2: true },

  /** Upstreams of the model gateway are events. */
  modelGateway: { 1: false, 2: true },

  /** A refusal and a request's end hold while a system only observes, and a request ends when its call goes ahead. */
  requestsHoldInEveryMode: { 1: false, 2: true },

  /** A mode, switch, grant or key that weakens a quorum takes that quorum, and observing after enforcing has an end. */
  looseningIsSigned: { 1: false, 2: true },

  /** A new version of the tree may keep the open requests whose verdict it does not change. */
  requestsOutliveChanges: { 1: false, 2: true },

  /** `~>` passes a row of a run's copy of a list only while the list in force has it. */
  unchangedIsListed: { 1: false, 2: true },

  /** An admin may put a new system's first policy in force, unless that would be a way round a quorum. */
  adminsCreateSystems: { 1: false, 2: true },

  /** The limits that a replay meets again. The others only turn requests away, which leaves no event. */
  limits: { 1: FIRST_LIMITS, 2: LIMITS as typeof FIRST_LIMITS },

  /** Unless its host says that the context is complete, a model has read untrusted text that the gate has not seen. */
  unseenIsUntrusted: { 1: false, 2: true },

  /** Unseen text may hold what any tool returned, so a `deny` on a tool's result covers it. */
  unseenHoldsResults: { 1: false, 2: true },

  /** An error may quote anyone, so it is untrusted unless its tool is declared with `errors trusted`. */
  errorsAreUntrusted: { 1: false, 2: true },

  /** A link is dead for good once its person has lost anything, or its maker the role under which they made it. */
  linksStayDead: { 1: false, 2: true },

  /** An address that was only typed gives no right to sign, and whoever is invited by it takes it over. */
  addressesNeedConfirming: { 1: false, 2: true },

  /** A person can be removed in one step. */
  removals: { 1: false, 2: true },

  /** A group at the identity provider can be mapped to grants. */
  providerGroups: { 1: false, 2: true },

  /** An API key can expire, and be replaced with an overlap. */
  keysExpire: { 1: false, 2: true },

  /** A purge keeps to the longest retention period of the last seven days, so that a shorter one can be undone. */
  shorteningWaits: { 1: false, 2: true },

  /** A failure records every source that caused it, by labels alone. No content is searched for the value. */
  listsCauses: { 1: false, 2: true },

  /** An event with facts says which examiner made them. */
  namesExaminer: { 1: false, 2: true },
} satisfies Record<string, Record<Version, unknown>>;

type Version = 1 | 2;

/** One version of the rules: a column of the table. */
export type Rules = { readonly version: number } & {
  readonly [Row in keyof typeof TABLE]: Readonly<(typeof TABLE)[Row][Version]>;
};

function readColumn(version: Version): Rules {
  const cells = Object.entries(TABLE).map(([row, values]) => [row, values[version]]);
  return { version, ...Object.fromEntries(cells) };
}

/** In force in a log that names no version. */
export const FIRST_RULES = readColumn(1);

/** Oldest first. */
export const KNOWN_RULES: Rules[] = [FIRST_RULES, readColumn(2)];

export const newestRules = (): Rules => KNOWN_RULES.at(-1) ?? FIRST_RULES;

export const findRules = (version: number): Rules | undefined => KNOWN_RULES.find((rules) => rules.version === version);

export function requireRules(version: number): Rules {
  const rules = findRules(version);
  if (rules) return rules;
  throw new Refusal(
    "conflict",
    `The log follows version ${version} of the rules, and this Flowledger knows them up to version ${newestRules().version}. Upgrade Flowledger.`,
  );
}
