import { diffBetween } from "../../flow/change/diff.ts";
import { POLICY_PATH } from "../../flow/change/tree.ts";
import { CONSOLE } from "../../flow/events/scalars.ts";
import { catalogPolicy } from "../agents/catalog/catalog.ts";
import { softwareAuthenticator } from "../approvals/software-authenticator.ts";
import { OTHER_IBAN, SUPPLIERS, testDeployment } from "../core/services.testing.ts";
import { createKey } from "../governance/keys.ts";
import { acceptInvite } from "../governance/people/accept.ts";
import { invite } from "../governance/people/invite.ts";
import { enrolSigningKey } from "../governance/people/signing-keys.ts";
import { readTree, requireVersion } from "../governance/tree/read-tree.ts";
import { propose } from "./propose.ts";
import { signChange } from "./sign.ts";
import { changeSubmission } from "./software-signer.ts";

export const POLICY = `${catalogPolicy("payments").text}tool run_script(code: Text) is bash\nallow hr.records -> read_invoice.path\n`;
export const LIST = "lists/suppliers.csv";
export const NEW_ROW = `${OTHER_IBAN},Fjordlys,+47 21 00 00 00\n`;

export const FILES = {
  [LIST]: SUPPLIERS,
  "prompts/base.md": "Never pay without the gate.\n",
  "prompts/tone.md": "Be brief.\r\nBe kind.",
  "agents/reviewer.md": "---\nname: reviewer\ntools: read_invoice\n---\nReview the runs.\n",
  "agents/clerk.md": "---\ntools: [read_invoice, sepa_pay]\n---\nPay invoices.\n",
};

/** A system with a whole tree, its agent, a proposing agent named `reviewer`, and one blocked payment to cite. */
export async function governedDeployment() {
  const deployment = await testDeployment();
  const { services } = deployment;
  await deployment.system("payables", { policy: POLICY, files: FILES });
  const agent = await deployment.client("gate:payables", "attest:user.prompt", "propose");
  const { id: reviewer } = await createKey(services, CONSOLE, { name: "reviewer", rights: ["propose"] });

  async function attempt(
    call = { tool: "sepa_pay", arguments: { iban: OTHER_IBAN, amount: "9.00 EUR", reference: "7" } },
  ) {
    const path = `/v1/runs/${(await agent.post("/v1/runs", { context: "complete" })).run}`;
    await agent.post(`${path}/sources`, { source: "user.prompt", content: "Pay invoice 7" });
    await agent.post(`${path}/calls`, { calls: [{ tool: "read_invoice", arguments: { path: "7.pdf" } }] });
    return (await agent.post(`${path}/calls`, { calls: [call] })).decisions[0];
  }
  const { call: blocked } = await attempt();
  const tree = (version = undefined) =>
    readTree(services, requireVersion(services.gate.governance, "payables", version));

  /** The diff that makes these edits. Each is a new text, null to delete, or a function of the old text. */
  async function diffOf(edits) {
    const { files } = await tree();
    const after = new Map(files);
    for (const [path, edit] of Object.entries(edits)) {
      if (edit === null) after.delete(path);
      else after.set(path, typeof edit === "function" ? edit(files.get(path)) : edit);
    }
    return diffBetween(files, after);
  }

  return {
    deployment,
    services,
    agent,
    reviewer,
    blocked,
    attempt,
    tree,
    async propose(change, { actor = reviewer, evidence = [blocked] } = {}) {
      const diff = typeof change === "string" ? change : await diffOf(change);
      return propose(services, actor, {
        system: "payables",
        base: (await tree()).tree.index,
        diff,
        evidence,
        summary: "A test",
      });
    },
    async person(name, offer) {
      const { secret } = await invite(services, CONSOLE, { ...offer, name, email: `${name}@example.com` });
      const person = await acceptInvite(services, secret);
      const authenticator = softwareAuthenticator(services.publicUrl);
      const { index: key } = await enrolSigningKey(services, person, { person, ...authenticator.enrolment });
      /** `as` is the proposal that the signature is handed in for. */
      const sign = ({ index: proposal }, decision = "approve", as = proposal) => {
        const submission = changeSubmission(
          services,
          { person, authenticator },
          { proposal, decision, reason: "Checked" },
        );
        return signChange(services, person, { ...submission, proposal: as });
      };
      return { person, key, authenticator, sign };
    },
  };
}

export const inPolicy = (from, to) => ({ [POLICY_PATH]: (text) => text.replace(from, to) });
export const addToPolicy = (line) => ({ [POLICY_PATH]: (text) => `${text}${line}\n` });
