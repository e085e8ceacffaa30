import { type Command, Option } from "commander";
import { MIRROR_VARIABLE, rememberMirror } from "../ledger/mirror/place.ts";
import { type DataOptions, dataFolder } from "./data-folder.ts";

export interface MirrorOptions {
  readonly mirror?: string | false;
}

export function withMirrorOptions(command: Command, purpose: string, without: string): Command {
  return command.addOption(new Option("--mirror <dir>", purpose).env(MIRROR_VARIABLE)).option("--no-mirror", without);
}

/** For a command that keeps running. The choice holds for every later command on the data folder. */
export function mirroring(command: Command): Command {
  const purpose = "keep the log's tiles up to date in this folder. It is remembered";
  return withMirrorOptions(command, purpose, "forget the mirror").hook("preAction", async () => {
    const options = command.opts<DataOptions & MirrorOptions>();
    if (options.mirror !== undefined) await rememberMirror(dataFolder(options), options.mirror);
  });
}
