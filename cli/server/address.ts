import { type Command, InvalidArgumentError, Option } from "commander";
import { Refusal } from "../../flow/refusal.ts";
import { DEFAULT_PORT } from "../data-folder.ts";

export interface AddressOptions {
  readonly port: number;
  readonly host: string;
  readonly publicUrl?: string | undefined;
}

export function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}

function parsePublicUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || url.href !== `${url.origin}/`)
    throw new InvalidArgumentError("Give an origin alone, such as https://ledger.example.com.");
  const isLocal = url.protocol === "http:" && (url.hostname === "localhost" || url.hostname.endsWith(".localhost"));
  if (url.protocol !== "https:" && !isLocal)
    throw new InvalidArgumentError("Passkeys need https, or http on localhost.");
  return url.origin;
}

export function withAddressOptions(command: Command): Command {
  return command
    .option("--port <n>", "the port; 0 takes a free one", parsePort, DEFAULT_PORT)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .addOption(
      new Option("--public-url <url>", "the origin of every link and passkey")
        .env("FLOWLEDGER_PUBLIC_URL")
        .argParser(parsePublicUrl),
    );
}

export function requirePublicUrlOffLoopback({ host, publicUrl }: AddressOptions): void {
  if (publicUrl !== undefined || /^(localhost|::1|127(\.\d{1,3}){3})$/.test(host)) return;
  throw new Refusal("invalid", `To listen on ${host}, set --public-url: passkeys and links are bound to it.`);
}
