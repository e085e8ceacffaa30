import { CONSOLE } from "../../flow/events/scalars.ts";
import { softwareAuthenticator } from "../approvals/software-authenticator.ts";
import { signAs } from "../approvals/software-signer.ts";
import { acceptInvite } from "../governance/people/accept.ts";
import { invite } from "../governance/people/invite.ts";
import { enrolSigningKey } from "../governance/people/signing-keys.ts";

export const LENDING = `
source user.prompt: trusted internal
source file: json untrusted confidential { name: Text, income: Text }
list customers: trusted confidential { name: Text, email: Email }
tool read(path: Text) up to confidential returns untrusted confidential
tool lend(amount: Amount, note: Text) up to confidential returns trusted confidential
allow any -> read.path
allow any -> lend.note
allow any -> lend.amount when amount <= 1000.00 EUR
approve lend.* by 1 of desk within 4h
`;

export const CUSTOMERS = "name,email\nIda Listed,ida@mail.example\nOtto Other,otto@mail.example\n";

export async function join({ services }, name, offer) {
  const email = `${crypto.randomUUID()}@example.com`;
  const { secret } = await invite(services, CONSOLE, { clearance: "confidential", ...offer, name, email });
  return acceptInvite(services, secret);
}

export async function enrolSigner(deployment, name) {
  const person = await join(deployment, name, { groups: ["desk"] });
  const authenticator = softwareAuthenticator(deployment.services.publicUrl);
  await enrolSigningKey(deployment.services, person, { person, ...authenticator.enrolment, kind: "passkey" });
  return { person, authenticator };
}

/** A system under `LENDING`, and its agent on the HTTP API. */
export async function lender(deployment, system) {
  await deployment.system(system, { policy: LENDING, files: { "lists/customers.csv": CUSTOMERS } });
  const agent = await deployment.client(`gate:${system}`, "attest:user.prompt", "attest:customers", "plan", "report");

  async function open(details = {}) {
    const { run } = await agent.post("/v1/runs", {
      model: "model-1",
      agentVersion: "1.0",
      context: "complete",
      ...details,
    });
    const post = (path, body) => agent.post(`/v1/runs/${run}/${path}`, body);
    const call = async (tool, passed, more) =>
      (await post("calls", { calls: [{ tool, arguments: passed, ...more }] })).decisions[0];
    return { run, post, call };
  }

  /** Reads a document, and lends. Above the limit, `signing` decides after `afterMs` on the deployment's clock. */
  async function lend({
    document = "An application",
    euros = 500,
    note = "Fine",
    signing = undefined,
    ...details
  } = {}) {
    const { run, post, call } = await open(details);
    await post("sources", { source: "user.prompt", content: "Assess the next application" });
    await post(`calls/${(await call("read", { path: "next.pdf" })).call}/outcome`, { result: document });
    let decision = await call("lend", { amount: `${euros}.00 EUR`, note });
    if (signing) {
      const { signer, afterMs = 0, ...intent } = signing;
      if (afterMs > 0) deployment.clock.now += afterMs;
      await signAs(deployment.services, signer, { request: decision.request.id, ...intent });
      if (intent.decision !== "reject") decision = await agent.post(`/v1/requests/${decision.request.id}/resume`);
    }
    if (decision.proceed) await post(`calls/${decision.call}/outcome`, { result: "Lent" });
    if (!decision.request || signing) await post("close");
    return run;
  }

  return { agent, open, lend };
}

/** All that the deployment's keys can read in the vault, as one text. */
export async function vaultText({ services: { log } }) {
  const contents = [];
  for await (const rows of log.scanContent(0, log.head.size)) {
    for (const { openings } of rows) contents.push(...[...openings.values()].map(({ content }) => content));
  }
  return JSON.stringify(contents);
}

/** Every row of every table, as one text. */
export async function tablesText({ services: { database } }) {
  const tables = await database.sql`select tablename from pg_tables where schemaname = 'public'`;
  const rows = await Promise.all(
    tables.map(({ tablename }) => database.sql.unsafe(`select t::text as row from "${tablename}" t`)),
  );
  return rows.flatMap((table) => table.map(({ row }) => row)).join("\n");
}

/** What the work gives, and how many rows of the vault it scanned and leaves it read by index or range. */
export async function countReads({ log }, work) {
  const { scanContent, read, leaves } = log;
  const counts = { rows: 0, leaves: 0 };
  async function* counting(what, pages) {
    for await (const page of pages) {
      counts[what] += page.length;
      yield page;
    }
  }
  Object.assign(log, {
    scanContent: (...range) => counting("rows", scanContent(...range)),
    read: (from, to) => counting("leaves", read(from, to)),
    leaves(indexes) {
      counts.leaves += indexes.length;
      return leaves(indexes);
    },
  });
  try {
    return { result: await work(), ...counts };
  } finally {
    Object.assign(log, { scanContent, read, leaves });
  }
}
