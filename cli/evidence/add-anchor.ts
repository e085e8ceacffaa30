import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { Refusal } from "../../flow/refusal.ts";
import type { NewAnchor, Service } from "../../gate-worker/integrity/index.ts";
import { parseDuration } from "../../ledger/format/duration.ts";
import { type DataOptions, dataOption } from "../data-folder.ts";
import { asInput, readInput, readKeyText } from "./input-files.ts";

type Flags<Own> = Own & DataOptions & { readonly every?: string; readonly deadline?: string };

/** `anchor add KIND NAME`, with each kind's own flags. */
export function registerAdd(anchor: Command, add: (options: DataOptions, anchor: NewAnchor) => Promise<void>): void {
  const adding = anchor.command("add").description("start taking checkpoints to an outside service");
  const seconds = (flag: string, text?: string) =>
    text === undefined ? text : asInput(flag, () => parseDuration(text));
  const kind = <Own>(name: string, description: string, serviceOf: (flags: Own) => Promise<Service>) =>
    adding
      .command(`${name} <name>`)
      .description(description)
      .option("--every <duration>", "the time between checkpoints (default: 5m)")
      .option("--deadline <duration>", "when it is overdue (default: 1h, or 7d across an air gap)")
      .addOption(dataOption())
      .action(async (anchorName: string, flags: Flags<Own>) =>
        add(flags, {
          name: anchorName,
          service: await serviceOf(flags),
          everySeconds: await seconds("--every", flags.every),
          deadlineSeconds: await seconds("--deadline", flags.deadline),
        }),
      );

  kind("witness", "a C2SP witness", async ({ key, url }: { key: string; url?: string }) => ({
    kind: "witness",
    vkey: await readKeyText(key),
    url,
  }))
    .requiredOption("--key <vkey>", "its key, or a file with it")
    .option("--url <url>", "its submission prefix. Without one, checkpoints are carried in files");

  kind(
    "rfc3161",
    "a timestamp authority",
    async (flags: { url: string; roots: string; authorizationEnv?: string }) => ({
      kind: "rfc3161",
      url: flags.url,
      certificates: await readCertificates(flags.roots),
      authorizationVariable: flags.authorizationEnv,
    }),
  )
    .requiredOption("--url <url>")
    .requiredOption("--roots <path>", "its root certificate or its chain, in PEM or DER")
    .option("--authorization-env <name>", "the server's environment variable that holds its Authorization header");

  kind("sigstore", "a Sigstore log", async (flags: { signingConfig: string; trustedRoot: string }) => ({
    kind: "sigstore",
    signingConfig: await readInput(flags.signingConfig),
    trustedRoot: await readInput(flags.trustedRoot),
  }))
    .requiredOption("--signing-config <path>", "a standard signing config, which names the hosts")
    .requiredOption("--trusted-root <path>", "a standard trusted root, which holds their keys");
}

async function readCertificates(path: string): Promise<string[]> {
  const bytes = await readFile(path);
  const blocks = bytes.toString().match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [bytes];
  try {
    return blocks.map((block) => new X509Certificate(block).raw.toString("base64"));
  } catch (cause) {
    throw new Refusal("invalid", `${path} does not hold certificates in PEM or DER.`, { cause });
  }
}
