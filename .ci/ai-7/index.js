export * as ai from "ai";
export { MockLanguageModelV4 as Mock } from "ai/test";
