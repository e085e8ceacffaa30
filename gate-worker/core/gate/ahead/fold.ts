import type { Command } from "../../../../flow/decide/command.ts";
import { decide } from "../../../../flow/decide/decide.ts";
import type { Event, RunEventType } from "../../../../flow/events/event.ts";
import { evolve } from "../../../../flow/run/evolve.ts";
import type { CommandSite } from "../../../../flow/run/scope.ts";

/** Decides a command for a copy of a family. Its events are never stored, so they have no place in a stream. */
export function foldProvisionally(place: CommandSite, command: Command): Event<RunEventType>[] {
  const { governance, family, index, time } = place;
  return decide(place, command, "provisional").map((draft, at) => {
    const event = Object.assign({ index: index + at, time }, draft) as Event<RunEventType>;
    evolve(governance, family, event);
    return event;
  });
}
