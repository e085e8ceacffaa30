import { Argument, type Command, Option } from "commander";
import { utc } from "../../evidence/pack/describe-scope.ts";
import { anchoringView, witnessQuorum } from "../../flow/governance/anchoring.ts";
import { isOn } from "../../flow/governance/settings.ts";
import { Refusal } from "../../flow/refusal.ts";
import { counted } from "../../flow/wording.ts";
import {
  type AnchorSettings,
  acceptAnswer,
  addAnchor,
  assessAnchor,
  type NewAnchor,
  openAnchorer,
  removeAnchor,
  requestFor,
  rotateAnchorKey,
  rotateLogKey,
  setAnchoring,
} from "../../gate-worker/integrity/index.ts";
import { describeDuration } from "../../ledger/format/duration.ts";
import { wholeNumber } from "../arguments.ts";
import { setupTask, task } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { registerAdd } from "../evidence/add-anchor.ts";
import { absolute, asInput, readInput } from "../evidence/input-files.ts";
import { deliver } from "../evidence/write-whole.ts";
import { EXIT } from "../exit.ts";

type Json = { readonly json?: boolean | undefined };

const add = setupTask("anchor add", async (services, anchor: NewAnchor, terminal) => {
  const { everySeconds, deadlineSeconds } = (await addAnchor(services, anchor)).body;
  const pace = everySeconds === null ? "by carrying files" : `every ${describeDuration(everySeconds)}`;
  terminal.print(
    `Added ${anchor.name}. It is asked ${pace}, and is overdue after ${describeDuration(deadlineSeconds)}.`,
  );
  if (anchor.service.kind === "witness") terminal.print(`Its operator needs this log's key: ${services.log.vkey}`);
});

const remove = task("anchor remove", async (services, name: string, terminal) => {
  await removeAnchor(services, name);
  terminal.print(`Removed ${name}. What it vouched for stays valid.`);
});

const list = task("anchor list", async (services, { json }: Json, terminal) => {
  const { standings } = (await openAnchorer(services)).book;
  if (standings.length === 0)
    terminal.note("There is no anchor: whoever holds this folder can rewrite the log unseen.");
  for (const standing of standings) {
    const health = await assessAnchor(services, standing);
    const { name, kind, state, last, failure } = health;
    const reach = last ? `${counted(last.size, "event")} at ${utc(last.time)}` : "nothing yet";
    terminal.print(json ? JSON.stringify(health) : [name, kind, state, reach, failure?.detail ?? ""].join("\t").trim());
  }
});

const now = task("anchor now", async (services, { json }: Json, terminal) => {
  const attempts = await (await openAnchorer(services)).anchor();
  if (attempts.length === 0) throw new Refusal("conflict", 'There is no anchor to ask. See "flowledger anchor add".');
  for (const { anchor, ...result } of attempts) {
    const outcome =
      "error" in result ? { fault: result.error.code, detail: result.error.message } : result.recorded.body;
    const words = "fault" in outcome ? `failed. ${outcome.detail}` : `vouched for ${counted(outcome.size, "event")}.`;
    terminal.print(json ? JSON.stringify({ anchor, ...outcome }) : `${anchor} ${words}`);
  }
  return attempts.some((attempt) => "error" in attempt) ? EXIT.refused : EXIT.done;
});

const set = setupTask("anchor set", async (services, settings: AnchorSettings, terminal) => {
  await setAnchoring(services, settings);
  const { governance } = services.gate;
  const blocks = isOn(governance, "blockWhenAnchorOverdue") ? "are blocked" : "go on";
  terminal.print(
    `The quorum of witnesses is ${witnessQuorum(governance)}. While anchoring is overdue, critical calls ${blocks}.`,
  );
});

type Request = { readonly name: string; readonly old?: number; readonly out?: string | undefined };

const request = task("anchor request", async (services, { name, old, out }: Request, terminal) => {
  await deliver(await requestFor(services, await openAnchorer(services), name, old), out, terminal);
});

const accept = task("anchor accept", async (services, { path, text }: { path: string; text: string }, terminal) => {
  const { body } = await asInput(path, async () => acceptAnswer(services, await openAnchorer(services), text));
  terminal.print(`${body.anchor} vouched for ${counted(body.size, "event")}.`);
});

const key = setupTask("anchor key", async ({ log }, _: null, terminal) => terminal.print(log.vkey));

const rotate = task("anchor rotate", async (services, which: "log-key" | "anchor-key", terminal) => {
  terminal.print(await (which === "log-key" ? rotateLogKey : rotateAnchorKey)(services));
  const { anchors } = anchoringView(services.gate.governance);
  if (which === "anchor-key") terminal.note("A trust file with anchor-key lines needs one more, for this key.");
  else if ([...anchors.values()].some(({ body }) => body.kind === "witness")) {
    terminal.note("Give this key to each witness's operator. Until then the witnesses cosign nothing new.");
  }
});

export function register(program: Command): void {
  const anchor = program.command("anchor").description("choose, ask and watch the services that vouch for the log");
  const command = (name: string, description: string) =>
    anchor.command(name).description(description).addOption(dataOption());

  registerAdd(anchor, add);
  command("remove <name>", "stop asking one").action((name: string, options: DataOptions) => remove(options, name));
  command("list", "each anchor's health")
    .option("--json")
    .action((options: DataOptions & Json) => list(options, options));
  command("now", "ask every anchor now")
    .option("--json")
    .action((options: DataOptions & Json) => now(options, options));
  command("set", "change, or show, the quorum and what an overdue anchor does")
    .option("--quorum <n>", 'how many witnesses must cosign, or "all"')
    .addOption(new Option("--block-when-overdue <switch>", "block critical calls meanwhile").choices(["on", "off"]))
    .action(({ quorum, blockWhenOverdue, ...options }: DataOptions & { quorum?: string; blockWhenOverdue?: string }) =>
      set(options, {
        quorum: quorum === undefined ? undefined : quorum === "all" ? null : wholeNumber(quorum),
        blockWhenOverdue: blockWhenOverdue === undefined ? undefined : blockWhenOverdue === "on",
      }),
    );
  command("request <name>", "write the file to carry to a witness across an air gap")
    .option("--old <size>", "the size that the witness has, if an answer was lost", wholeNumber)
    .option("--out <file>")
    .action((name: string, options: DataOptions & Omit<Request, "name">) =>
      request(options, { ...options, name, out: absolute(options.out) }),
    );
  command("accept <answer>", "record the file that came back").action(async (path: string, options: DataOptions) =>
    accept(options, { path, text: await readInput(path) }),
  );
  command("key", "print the log's verifier key").action((options: DataOptions) => key(options, null));
  command("rotate", "replace a key, and print the new one. Old evidence keeps verifying")
    .addArgument(new Argument("<key>").choices(["log-key", "anchor-key"]))
    .action((which: "log-key" | "anchor-key", options: DataOptions) => rotate(options, which));
}
