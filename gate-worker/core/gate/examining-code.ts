// After a change to the code that examines content, run: npx vitest run examiner.test -u
export const EXAMINING_CODE = "fad050873a5e9b30";
