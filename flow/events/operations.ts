import { z } from "zod";
import { commitment, index, time } from "./scalars.ts";

const instance = z.string().max(32).describe("A random id of one server process");

export const SERVER_EVENTS = {
  "server.started": z
    .strictObject({
      instance,
      version: z.string(),
      heartbeatSeconds: z.int().positive(),
      examiner: z
        .strictObject({ name: z.string(), parts: z.record(z.string(), z.string()) })
        .optional()
        .describe("The name that its facts carry, and the versions behind that name"),
    })
    .describe("A server began to answer."),
  "server.heartbeat": z
    .strictObject({ instance, heartbeatSeconds: z.int().positive() })
    .describe("A server was still answering."),
  "server.stopped": z.strictObject({ instance }).describe("A server stopped in good order."),
  "log.checked": z
    .strictObject({
      began: time.describe("No part was checked earlier than this"),
      size: index.describe("How many events the log had then"),
      damage: z.string().max(512).nullable().describe("The first that was found. Null if all of the log passed"),
    })
    .describe("The stored log passed a check of every event, hash, value and text, or a check found damage."),
};

export const REPORTER_EVENTS = {
  reported: z
    .strictObject({ content: commitment.describe("The reporter's own stream, type and data") })
    .describe("Someone else's gate reported an event. It is kept and proved, but was not enforced here."),
};
