import { type Service, type ServiceConfiguration, ServiceSelector, SigningConfig } from "@sigstore/protobuf-specs";
import { AnchorError } from "./anchor.ts";

export interface SigstoreServices {
  readonly logs: readonly Service[];
  readonly authorities: readonly Service[];
}

/** The services that a standard signing config asks for at `now`. There is no default host. */
export function selectServices(signingConfig: unknown, now: Date): SigstoreServices {
  const config = SigningConfig.fromJSON(signingConfig);
  const logs = select(config.rekorTlogUrls, config.rekorTlogConfig, [1, 2], now);
  const authorities = select(config.tsaUrls, config.tsaConfig, [1], now);
  if (logs.length === 0) throw new AnchorError("refused", "The signing config names no Rekor log that is valid now.");
  if (authorities.length === 0 && logs.every((log) => log.majorApiVersion === 2)) {
    throw new AnchorError("refused", "Rekor v2 tells no time, and the signing config names no timestamp authority.");
  }
  for (const { url } of [...logs, ...authorities]) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new AnchorError("refused", `The signing config names "${url}", which is not an HTTP address.`);
    }
  }
  return { logs, authorities };
}

/** As the config's schema has it: the highest API version, and of each operator the newest service. */
function select(services: Service[], rule: ServiceConfiguration | undefined, versions: number[], now: Date): Service[] {
  const start = (service: Service) => service.validFor?.start?.getTime() ?? 0;
  const valid = services
    .filter((service) => versions.includes(service.majorApiVersion))
    .filter((service) => start(service) <= now.getTime() && now <= (service.validFor?.end ?? now))
    .sort((one, other) => other.majorApiVersion - one.majorApiVersion || start(other) - start(one));
  const candidates = valid
    .filter((service) => service.majorApiVersion === valid[0]?.majorApiVersion)
    .filter((service, at, all) => all.findIndex(({ operator }) => operator === service.operator) === at);
  if (rule?.selector === ServiceSelector.ALL) return candidates;
  if (rule?.selector !== ServiceSelector.EXACT) return candidates.slice(0, 1);
  if (candidates.length < rule.count) {
    throw new AnchorError(
      "refused",
      `The signing config asks for ${rule.count} operators and has ${candidates.length}.`,
    );
  }
  return candidates.slice(0, rule.count);
}
