// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "e3f1f6941c418801";
