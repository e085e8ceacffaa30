// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "003fbdb65777df29";
