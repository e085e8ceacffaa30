// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "de9f847cb3ed5f97";
