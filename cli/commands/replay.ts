import type { Command } from "commander";
import { explainOtherExaminer } from "../../flow/explain/examiner.ts";
import { task } from "../console/task.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { EXIT } from "../exit.ts";

interface Input {
  readonly json?: boolean | undefined;
  readonly rebuild?: boolean | undefined;
}

const replay = task("replay", async (services, { json, rebuild }: Input, terminal) => {
  const { dropProjections, project, replayAll } = await import("../../gate-worker/worker/index.ts");
  const {
    events,
    divergences,
    otherExaminer = 0,
    stateDigest,
    withoutContent,
  } = await replayAll(services, {
    onFault: ({ index, detail }) => terminal.note(`Event ${index}: ${detail}`),
    onProgress: (done, total) => terminal.progress("Replaying", done, total),
  });
  if (rebuild) {
    await dropProjections(services);
    await project(services, events, (done) => terminal.progress("Rebuilding projections", done, events));
    terminal.note("The projections were dropped and rebuilt.");
  }
  if (withoutContent > 0)
    terminal.note(
      `The facts of ${withoutContent} events were taken as recorded: content is erased, or was lost in recovery.`,
    );
  const found = divergences === 1 ? "1 divergence" : `${divergences} divergences`;
  const differing = otherExaminer > 0 ? ` ${explainOtherExaminer(otherExaminer)}` : "";
  terminal.print(
    json
      ? JSON.stringify({ events, divergences, otherExaminer, stateDigest })
      : `Replayed ${events} events: ${found}.${differing}\nState digest: ${stateDigest}`,
  );
  return divergences > 0 ? EXIT.refused : EXIT.done;
});

export function register(program: Command): void {
  program
    .command("replay")
    .description("rebuild label state from event 0, and check every decision again")
    .option("--rebuild", "also drop the projections and write them anew")
    .option("--json")
    .addOption(dataOption())
    .action((options: DataOptions & Input) => replay(options, { json: options.json, rebuild: options.rebuild }));
}
