import postgres, { type Notice, type Sql } from "postgres";
import type { Connections } from "./database.ts";
import { DatabaseError } from "./error.ts";
import { secretVariable } from "./secret-variable.ts";

const OLDEST_VERSION = 15;
/** The gate waits on the ledger's queries, and would rather block a call than hang. */
const URGENT_SECONDS = 5;
const EACH_HOST_SECONDS = 2;
const SLOWEST_SECONDS = 120;
const REPLICA_SECONDS = 2;

const POOL = {
  connect_timeout: URGENT_SECONDS,
  cancel_timeout: 1,
  // The default grows to 20 seconds, for which the gate would stay shut after the server is back.
  backoff: () => 0.1,
  onnotice: () => {},
};

export async function connectToServer(url: string): Promise<Connections> {
  requirePostgresUrl(url, "database");
  const connection = { application_name: "flowledger" };
  const pool = { ...POOL, ...passwordFor(url), ...serverWantedBy(url), ...patienceFor(url) };
  const standbyWaits = { cancelled: 0 };
  // The warning is known by where it was raised, since its text is in the server's language.
  const onnotice = ({ routine }: Notice) => {
    if (routine === "SyncRepWaitForLSN") standbyWaits.cancelled += 1;
  };
  const sql = postgres(url, { ...pool, max: 8, query_timeout: SLOWEST_SECONDS, connection });
  const urgent = postgres(url, { ...pool, max: 4, query_timeout: URGENT_SECONDS, connection, onnotice });
  const close = async () => {
    await Promise.all([sql.end({ timeout: URGENT_SECONDS }), urgent.end({ timeout: URGENT_SECONDS })]);
  };
  try {
    await checkServer(urgent);
  } catch (error) {
    await close();
    throw error;
  }
  return { sql, urgent, standbyWaits, close };
}

/** Hosts are tried in turn, and one that is silent must leave a query the time to reach the next. */
function patienceFor(url: string): { connect_timeout?: number } {
  const hasSeveralHosts = /^[^/]+\/\/([^/]*@)?[^/@]*,[^/@]*(\/|$)/.test(url);
  return hasSeveralHosts ? { connect_timeout: EACH_HOST_SECONDS } : {};
}

/**
 * While the primary is away the driver would settle on a standby, and stay there after it is back. Its `read-write`
 * lets a standby pass too, where libpq's does not.
 */
function serverWantedBy(url: string): { target_session_attrs?: "primary" } {
  return /[?&]target_session_attrs=(?!read-write)/.test(url) ? {} : { target_session_attrs: "primary" };
}

/** It connects with the first query, and gives up on one sooner than the primary would, which is then asked instead. */
export function connectToReplica(url: string): Sql {
  requirePostgresUrl(url, "replica");
  const patience = { connect_timeout: REPLICA_SECONDS, query_timeout: REPLICA_SECONDS };
  return postgres(url, {
    ...POOL,
    ...passwordFor(url),
    ...patience,
    max: 4,
    connection: { application_name: "flowledger" },
  });
}

function requirePostgresUrl(url: string, whose: string): void {
  if (/^postgres(ql)?:\/\//.test(url)) return;
  throw new DatabaseError("unsupported", `The ${whose}'s URL must start with postgres:// or postgresql://.`);
}

/** Read for each new connection, so that it can change without a restart. A password in the URL comes first. */
function passwordFor(url: string): { password?: () => string } {
  const hasOwn = /^[^/]+\/\/[^/@:]*:[^/]+@|[?&]password=/.test(url);
  if (hasOwn || secretVariable("DATABASE_PASSWORD") === undefined) return {};
  return { password: () => secretVariable("DATABASE_PASSWORD") ?? "" };
}

async function checkServer(sql: Sql): Promise<void> {
  const [server] = await sql<[{ version: number; encoding: string }]>`
    select current_setting('server_version_num')::int / 10000 as version, current_setting('server_encoding') as encoding
  `.catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "CONNECTION_DESTROYED" ? "no host is a primary" : cause.message || cause.code;
    throw new DatabaseError("unreachable", `Cannot connect to Postgres: ${reason}.`, { cause });
  });
  if (server.version < OLDEST_VERSION) {
    throw new DatabaseError("unsupported", `Postgres ${server.version} is too old: use ${OLDEST_VERSION} or later.`);
  }
  if (server.encoding !== "UTF8") {
    throw new DatabaseError("unsupported", `The database's encoding is ${server.encoding}: create it with UTF8.`);
  }
}
