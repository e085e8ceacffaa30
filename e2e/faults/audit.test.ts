import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatCheckpoint } from "../../ledger/format/checkpoint.ts";
import { leafHash, merkleRoot } from "../../ledger/format/merkle.ts";
import { signNote } from "../../ledger/format/note.ts";
import { formatVkey } from "../../ledger/format/vkey.ts";
import { loadKeys } from "../../ledger/keys.ts";
import { nodeSha256 } from "../../ledger/node-sha256.ts";
import { Audit, RULES } from "./audit.ts";

const folder = mkdtempSync(join(tmpdir(), "flowledger-"));
const { origin, signers } = await loadKeys(folder).finally(() => rmSync(folder, { recursive: true }));

const STREAM = "run/r1";
const leavesOf = (events) =>
  events.map((event, index) => JSON.stringify({ index, time: "2026-01-02", stream: STREAM, body: {}, ...event }));

function checkpointOf(events) {
  const hashes = leavesOf(events).map((leaf) => leafHash(nodeSha256, leaf));
  return signNote(formatCheckpoint({ origin, size: events.length, root: merkleRoot(nodeSha256, hashes) }), signers);
}

const resumed = (verdict) => ({ type: "call.decided", body: { verdict, resumes: 7 } });
const told = (key, promised) => ({ key, reply: key, isFirst: true, promised: [promised] });
const toldOfCall = (key, index, proceed) => told(key, { type: "call.decided", index, proceed, resumes: 7 });

/** A run is opened, two callers race for one approval, and an event is reported. */
function honestStory() {
  const events = [{ type: "run.opened" }, resumed("allow"), resumed("block"), { type: "reported" }];
  return {
    events,
    contents: new Map([[3, "a"]]),
    acknowledgements: [
      told("open", { type: "run.opened", stream: STREAM }),
      toldOfCall("winner", 1, true),
      toldOfCall("loser", 2, false),
      told("report", { type: "reported", index: 3, content: "a" }),
    ],
    checkpoints: [checkpointOf(events.slice(0, 2))],
    replays: [0, 1].map(() => ({ stateDigest: "d", divergences: 0 })),
  };
}

const newAudit = () => new Audit(formatVkey(signers[0].key));
const rulesIn = (violations) => [...new Set(violations.map(({ rule }) => rule))].sort();
const historyOf = ({ events, ...story }) => ({ leaves: leavesOf(events), size: events.length, ...story });

const DOCTORED = [
  ["an acknowledged event is gone", ["kept"], (story) => story.events.pop()],
  ["another event has its place", ["kept", "once"], (story) => story.contents.set(3, "b")],
  ["an earlier event is gone", ["kept"], (story) => Object.assign(story, { size: 3 })],
  ["two keys were told of one event", ["kept"], ({ acknowledgements: all }) => all.push({ ...all[3], key: "x" })],
  ["a write ran again", ["once"], (story) => story.events.push({ type: "reported" })],
  ["two senders were first", ["once"], ({ acknowledgements: all }) => all.push(all[1])],
  [
    "a repeat got another reply",
    ["once"],
    ({ acknowledgements: all }) => all.push({ ...all[1], isFirst: false, reply: "other" }),
  ],
  [
    "the log allows both callers",
    ["approvals", "kept", "once"],
    (story) => story.events.splice(2, 1, resumed("allow")),
  ],
  [
    "both callers were told to go ahead",
    ["allowed", "approvals", "once"],
    (story) => story.acknowledgements.splice(2, 1, toldOfCall("loser", 2, true)),
  ],
  [
    "an allow has no event",
    ["allowed"],
    (story) => story.acknowledgements.push(told("x", { type: "call.decided", index: 4, proceed: true })),
  ],
  ["a checkpoint is of a fork", ["checkpoints"], (story) => story.checkpoints.push(checkpointOf([resumed("allow")]))],
  [
    "a checkpoint is of a lost tail",
    ["checkpoints"],
    (story) => story.checkpoints.push(checkpointOf([...story.events, { type: "reported" }])),
  ],
  ["a checkpoint is forged", ["checkpoints"], ({ checkpoints: all }) => all.push(all[0].replace("\n2\n", "\n3\n"))],
  ["the worker's state differs", ["replay"], (story) => Object.assign(story.replays[0], { stateDigest: "e" })],
  ["a replay diverges", ["replay"], (story) => Object.assign(story.replays[1], { divergences: 1 })],
  ["time goes back", ["time"], (story) => Object.assign(story.events[3], { time: "2026-01-01" })],
];

test("an honest history breaks no rule", () => {
  expect(newAudit().judge(historyOf(honestStory()))).toEqual([]);
});

test.each(DOCTORED)("%s: %j", (_, rules, doctor) => {
  const story = honestStory();
  doctor(story);
  expect(rulesIn(newAudit().judge(historyOf(story)))).toEqual(rules);
});

test("each rule is shown to fail", () => {
  expect(new Set(DOCTORED.flatMap(([, rules]) => rules))).toEqual(new Set(Object.keys(RULES)));
});

test("a later round is held to the approvals, keys and tree of an earlier one", () => {
  const [audit, story] = [newAudit(), honestStory()];
  audit.judge(historyOf(story));
  const later = historyOf({
    ...story,
    events: [...story.events, resumed("allow")],
    acknowledgements: [toldOfCall("late", 4, true), { ...story.acknowledgements[0], isFirst: false, reply: "other" }],
    checkpoints: [checkpointOf([resumed("allow")])],
  });
  expect(rulesIn(audit.judge({ ...later, leaves: later.leaves.slice(4) }))).toEqual([
    "approvals",
    "checkpoints",
    "once",
  ]);
});
