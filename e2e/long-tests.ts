/** The scenarios that take longest. With them, CI would pass its 25 minutes on two cores. */
const LONG_TESTS = [
  "e2e/cap-race.test.ts",
  "e2e/faults/faults.test.ts",
  "e2e/import.test.ts",
  "e2e/init.test.ts",
  "e2e/instances.test.ts",
  "e2e/later-version.test.ts",
  "e2e/mcp.test.ts",
  "e2e/operations.test.ts",
  "e2e/outage.test.ts",
  "e2e/recover.test.ts",
  "e2e/rotation.test.ts",
  "gate-worker/compliance/erasure/orders.fuzz.test.ts",
  "e2e/change.spec.ts",
  "e2e/controls.spec.ts",
  "e2e/list-page.spec.ts",
  "e2e/loosening.spec.ts",
  "e2e/main-job.spec.ts",
  "e2e/people.spec.ts",
  "e2e/reports.spec.ts",
  "e2e/sign-in.spec.ts",
];

/** `npm test` leaves them out, and `npm run test:long` runs only them. A runner that is started by itself takes any. */
export function isChosen(file: string): boolean {
  const { TEST_SET } = process.env;
  return TEST_SET === undefined || LONG_TESTS.includes(file) === (TEST_SET === "long");
}
