import type { Policy } from "../policy/policy.ts";
import type { CheckedTree } from "./checked-tree.ts";
import { type Capabilities, capabilitiesIn } from "./front-matter.ts";
import { isSame } from "./meaning.ts";
import { changedPaths } from "./tree.ts";
import type { Widening } from "./widenings.ts";

/** Tools with which an agent could do anything at all, its own rules included. */
const GENERAL_TOOLS = ["bash", "repl", "write", "edit", "subagent"];

/** An agent that proposes, as the ledger knows it. It is never asked who it is. */
export interface ProposingAgent {
  /** Its key's name. */
  readonly name: string;
  /** Its key has the gate right on this system, so every definition and tool in the tree is its own. */
  readonly runsSystem: boolean;
}

function isGeneral(tool: string, policies: readonly Policy[]): boolean {
  const [name = ""] = tool.toLowerCase().split("(");
  const bare = name.split(/__|[./:]/).at(-1) ?? name;
  const isDeclaredSo = policies.some(({ tools }) =>
    [...tools.values()].some((one) => one.kind && [name, bare].includes(one.name.toLowerCase())),
  );
  // A pattern, or a name outside ASCII, could stand for any of them.
  return GENERAL_TOOLS.includes(bare) || isDeclaredSo || !/^[\w./:-]+$/.test(name);
}

const NOTHING: Capabilities = { tools: [], rights: [], settings: {} };

function gainInFile(path: string, before: CheckedTree, after: CheckedTree, agent: ProposingAgent): string | undefined {
  const [old, text] = [before.files.get(path), after.files.get(path)];
  const isDefinition = path.startsWith("agents/");
  if (text === undefined || !(isDefinition || path.startsWith("skills/"))) return undefined;
  if (!isDefinition && !/\.md$/i.test(path)) return undefined;
  const now = path.endsWith(".md") ? capabilitiesIn(text) : undefined;
  if (!now) return `${path} has no front matter that can be compared`;
  const was = (old === undefined ? undefined : capabilitiesIn(old)) ?? NOTHING;

  // Hosts give a definition that names no tools all of them, and a skill none.
  const toolsOf = ({ tools }: Capabilities) => tools ?? (isDefinition ? ["*"] : []);
  const gained = toolsOf(was).includes("*") ? [] : toolsOf(now).filter((tool) => !toolsOf(was).includes(tool));
  const general = gained.find((tool) => isGeneral(tool, [before.policy, after.policy]));
  if (general) return general === "*" ? `${path} would have every tool` : `${path} would gain the tool ${general}`;

  const stem = path.slice(path.lastIndexOf("/") + 1, -".md".length);
  const { name, ...settings } = now.settings;
  const { name: oldName, ...oldSettings } = was.settings;
  const isRenamed = isDefinition && !isSame(name ?? stem, oldName ?? stem);
  if (isRenamed || !isSame(settings, oldSettings)) return `${path} would change front matter that may grant a right`;

  const isNamed = [stem, name].some((one) => typeof one === "string" && one.toLowerCase() === agent.name.toLowerCase());
  const [own] =
    agent.runsSystem || isNamed || !isDefinition
      ? [...gained, ...now.rights.filter((right) => !was.rights.includes(right))]
      : [];
  return own && `${path} would give the proposer ${own}`;
}

/** How an agent's proposal would widen what it, or any agent, can do. Taking a tool away is no gain. */
export function capabilityGain(
  before: CheckedTree,
  after: CheckedTree,
  widenings: readonly Widening[],
  agent: ProposingAgent,
): string | undefined {
  const forbidden = widenings.find(({ tool, kind }) => {
    if (kind === "approvers" || (kind === "new-tool" && agent.runsSystem)) return true;
    return tool !== undefined && isGeneral(tool, [before.policy, after.policy]);
  });
  if (forbidden) return `it ${forbidden.what}`;
  return changedPaths(before.files, after.files)
    .map((path) => gainInFile(path, before, after, agent))
    .find((gain) => gain !== undefined);
}
