// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "6896f64a9c5150b0";
