import { CatchingUp } from "../components/list/coverage.tsx";
import { inquire } from "../gate-worker/audit/index.ts";
import type { Reading } from "./reader.ts";

/** For a page that draws on the worker's indexes, and whose answer does not say how far they reach. */
export async function PageCoverage({ services, reader }: Pick<Reading, "services" | "reader">) {
  return <CatchingUp coverage={(await inquire(services, reader)).coverage} />;
}
