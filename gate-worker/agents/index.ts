// This room holds runs, calls, reported events and the catalog. Others import only what is listed here.

export { catalogNames, catalogPolicy, type PolicyFile } from "./catalog/catalog.ts";
export { examplesPathFor, parseExamples } from "./catalog/examples.ts";
export { createJudge } from "./catalog/judge.ts";
export { runExamples } from "./catalog/run-examples.ts";
export { runs } from "./feature.ts";
export { reportedEventsRoute } from "./reported-events.ts";
export { receiveArguments } from "./runs/arguments.ts";
export { attest } from "./runs/attest.ts";
export { decideCalls, finishCall, resumeCall, storeCalls } from "./runs/calls.ts";
export { IDLE_MS } from "./runs/close-idle.ts";
export { openConversation } from "./runs/conversation.ts";
export { toDecision } from "./runs/decision.ts";
export { eventIn, eventsIn } from "./runs/handles.ts";
export { importerKey, importTrace, nameImport, replaySteps } from "./runs/import-trace.ts";
export { closeRun, openRun, systemFor } from "./runs/lifecycle.ts";
export { type FoundRequest, findRequest, waitForRequest } from "./runs/requests.ts";
export { indexParam } from "./runs/run-post.ts";
