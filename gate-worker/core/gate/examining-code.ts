// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "f07698410c23dfc6";
