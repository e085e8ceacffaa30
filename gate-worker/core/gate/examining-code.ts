// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "3e09c3b61f20b4e0";
