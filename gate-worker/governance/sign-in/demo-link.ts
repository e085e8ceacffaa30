import { createHmac, timingSafeEqual } from "node:crypto";
import type { Services } from "../../core/index.ts";

const proofOf = ({ keys }: Services, person: string) =>
  createHmac("sha256", keys.secret.derive("demo links")).update(person).digest();

/** Signs in whoever opens it, as often as they like, as a person of the demo. No other deployment answers it. */
export function demoLink(services: Services, person: string): string {
  return `${services.publicUrl}/invite/demo/${person}/${proofOf(services, person).toString("base64url")}`;
}

export function isDemoLink(services: Services, person: string, proof: string): boolean {
  const [given, expected] = [Buffer.from(proof, "base64url"), proofOf(services, person)];
  return services.isDemo && given.length === expected.length && timingSafeEqual(given, expected);
}
