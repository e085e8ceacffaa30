// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "7ae3de5979e9ff04";
