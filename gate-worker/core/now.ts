import type { Services } from "./services.ts";

/** In the form of events' times, with which expiries are compared as text. */
export const currentTime = ({ clock }: Pick<Services, "clock">): string => new Date(clock()).toISOString();
