import { isSignatureRefusal } from "../../flow/signing/fault.ts";
import { type SoftwareSigner, signAs } from "../../gate-worker/approvals/software-signer.ts";
import { LISTED_IBAN, OTHER_IBAN } from "../../gate-worker/core/services.testing.ts";
import { isLedgerError } from "../../ledger/format/error.ts";
import type { Dice } from "./dice.ts";
import type { Pace } from "./pace.ts";
import { until } from "./patience.ts";
import type { Stage } from "./stage.ts";
import type { Traffic } from "./traffic.ts";

interface Setting {
  readonly name: string;
  readonly dice: Dice;
  readonly stage: Stage;
  readonly traffic: Traffic;
  readonly pace: Pace;
}

const indexOf = (handle: string) => Number(handle.slice(1));

/** Most writes go to one instance, and some to both at once. */
const instancesFor = (dice: Dice) => (dice.chance(0.1) ? [0, 1] : [dice.below(2)]);

/** Signs until the ledger has the signature. One whose answer was lost is refused the second time. */
async function sign({ stage, traffic }: Setting, signer: SoftwareSigner, request: number): Promise<void> {
  let attempts = 0;
  const outcome = await until(
    `a signature on request ${request}`,
    async () => {
      attempts += 1;
      try {
        return await signAs(stage.services, signer, { request, reason: "Called them back" });
      } catch (error) {
        if (isLedgerError(error, "unavailable")) throw error;
        return error as Error;
      }
    },
    100,
  );
  if (isSignatureRefusal(outcome) && attempts > 1 && ["signed-already", "not-open"].includes(outcome.fault)) return;
  if (outcome instanceof Error) throw outcome;
  const { type, index, stream } = outcome;
  traffic.acknowledge({
    key: `${signer.person} ${request}`,
    reply: "",
    isFirst: true,
    promised: [{ type, index, stream }],
  });
}

/** Pays one invoice after another. Every other goes to a new account, and needs two signatures. */
export async function agent(setting: Setting): Promise<never> {
  const { name, dice, stage, traffic, pace } = setting;
  const { secret } = stage.people.agent;
  let keys = 0;
  const send = (instances: number[], path: string, body: object, promisedBy) =>
    traffic.write(instances, { path, body, secret, key: `${name} ${keys++}` }, promisedBy);
  const post = (path: string, body: object, promisedBy) =>
    pace.step(dice.below(20), () => send(instancesFor(dice), path, body, promisedBy));

  for (;;) {
    const { run } = await post("/v1/runs", { person: "ada@example.com" }, (reply) => [
      { type: "run.opened", stream: `run/${reply.run}` },
    ]);
    const [path, stream] = [`/v1/runs/${run}`, `run/${run}`];
    const decided = ({ call, proceed }, resumes?: number) => ({
      type: "call.decided",
      stream,
      index: call,
      proceed,
      resumes,
    });
    const valued = (type: string) => (reply) => [{ type, stream, index: indexOf(reply.value) }];
    const finish = ({ call }, result: string) =>
      post(`${path}/calls/${call}/outcome`, { result }, valued("call.finished"));
    const decide = async (tool: string, written: object) => {
      const calls = [{ tool, arguments: written }];
      return (await post(`${path}/calls`, { calls }, (reply) => [decided(reply.decisions[0])])).decisions[0];
    };

    /** Waits on one instance for the signatures, and then resumes on both at once, under two keys. */
    async function getApproved(request: number) {
      const poll = { path: `/v1/requests/${request}?wait=1`, secret };
      const signing = async () => {
        for (const signer of stage.people.signers)
          await pace.step(dice.below(20), () => sign(setting, signer, request));
      };
      await Promise.all([pace.step(0, () => traffic.insist(dice.below(2), poll)), signing()]);
      const resume = (instance: number) =>
        send([instance], `/v1/requests/${request}/resume`, {}, (reply) => [decided(reply, request)]);
      const allowed = (await pace.step(0, () => Promise.all([0, 1].map(resume)))).find(({ proceed }) => proceed);
      if (!allowed) throw new Error(`Request ${request} was approved, and allowed no call.`);
      return allowed;
    }

    const iban = dice.pick([LISTED_IBAN, OTHER_IBAN]);
    await post(`${path}/sources`, { source: "user.prompt", content: "Pay invoice 7" }, valued("value.attested"));
    await finish(await decide("read_invoice", { path: "7.pdf" }), `Pay ${iban}`);
    const payment = await decide("sepa_pay", {
      iban,
      amount: `${1 + dice.below(4000)}.00 EUR`,
      reference: "Invoice 7",
    });
    if (payment.proceed !== (iban === LISTED_IBAN)) throw new Error(`A wrong verdict: ${JSON.stringify(payment)}`);
    await finish(payment.proceed ? payment : await getApproved(payment.request.id), "Paid");
    await post(`${path}/close`, {}, () => [{ type: "run.closed", stream }]);
  }
}

/** Reports batches, of which a few are large, and now and then sends an old one again. */
export async function reporter({ name, dice, stage, traffic, pace }: Setting): Promise<never> {
  const sent = [];
  for (;;) {
    const key = `${name} ${sent.length}`;
    const length = dice.chance(0.02) ? 250 : 1 + dice.below(8);
    const body = Array.from({ length }, (_, at) => ({ stream: `stream ${at % 3}`, type: "seen", data: { key, at } }));
    const isOld = sent.length > 0 && dice.chance(0.15);
    if (!isOld) sent.push({ path: "/v1/events", secret: stage.people.reporter.secret, key, body });
    const call = { ...(isOld ? dice.pick(sent) : sent.at(-1)), isOld };
    const promisedBy = (receipts) =>
      receipts.map(({ index }, at) => ({ type: "reported", index, content: call.body[at] }));
    await pace.step(dice.below(40), () => traffic.write(instancesFor(dice), call, promisedBy));
  }
}
