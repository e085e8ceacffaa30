import type { CheckedTree } from "./checked-tree.ts";
import { type Effect, toolsUsing } from "./effect.ts";
import { changedPaths, listPath, POLICY_PATH } from "./tree.ts";

/** What a cited event is about, as the ledger has it. */
export interface Citation {
  readonly index: number;
  /** Undefined if there is no such event, or it belongs to no system. */
  readonly system: string | undefined;
  /** The tools and sources that it is about. */
  readonly names: readonly string[];
  /** It put a version of the tree in force. */
  readonly isVersion: boolean;
}

type Concerns = (citation: Citation) => boolean;

function concernsOf(path: string, before: CheckedTree, after: CheckedTree, effect: Effect): Concerns {
  const naming =
    (names: readonly string[]): Concerns =>
    (citation) =>
      citation.names.some((name) => names.includes(name));
  const anyCall: Concerns = ({ names }) => names.length > 0;
  const list = [...before.lists.keys(), ...after.lists.keys()].find((name) => listPath(name) === path);
  if (list !== undefined) {
    const tools = [before, after].flatMap(({ policy }) => toolsUsing(policy, list)).map(({ name }) => name);
    return tools.length > 0 ? naming([list, ...tools]) : anyCall;
  }
  if (path !== POLICY_PATH) return anyCall;
  const changes = [...effect.widenings, ...effect.narrowings];
  const tools = changes.flatMap(({ tool }) => tool ?? []);
  return changes.length > 0 && tools.length === changes.length ? naming(tools) : anyCall;
}

/** Every cited event must concern a file that the diff touches, and every such file needs one. */
export function evidenceFault(
  system: string,
  citations: readonly Citation[],
  before: CheckedTree,
  after: CheckedTree,
  effect: Effect,
): string | undefined {
  if (citations.length === 0) return "it cites no event";
  const stray = citations.find((citation) => citation.system !== system);
  if (stray) return `event ${stray.index} does not exist, or is no event of this system`;

  const touched = changedPaths(before.files, after.files).map((path) => {
    const concerns = concernsOf(path, before, after, effect);
    // That a rule was never used leaves no event but the version that brought it.
    return {
      path,
      cited: citations.filter(
        (citation) => concerns(citation) || (citation.isVersion && effect.direction !== "widens"),
      ),
    };
  });
  const idle = citations.find((citation) => !touched.some(({ cited }) => cited.includes(citation)));
  if (idle) return `event ${idle.index} does not concern what the diff touches`;
  const bare = touched.find(({ cited }) => cited.length === 0);
  return bare && `no cited event concerns ${bare.path}`;
}
