/** The requests that carry the model's text to a server without being a tool call. A policy declares each as a tool. */
export const READ = "resources/read";
export const SUBSCRIBE = "resources/subscribe";
export const PROMPT = "prompts/get";
export const COMPLETE = "completion/complete";

/** No server's tool may go by one of these names, or it would run under that request's rules. */
export const isRequestName = (name: string): boolean => [READ, SUBSCRIBE, PROMPT, COMPLETE].includes(name);
