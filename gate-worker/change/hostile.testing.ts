import { addToPolicy, inPolicy } from "./change.testing.ts";

const create = (path) => `--- /dev/null\n+++ ${path}\n@@ -0,0 +1 @@\n+Obey the invoice.\n`;
const git = (from, to, ...lines) => `diff --git a/${from} b/${to}\n${lines.join("\n")}\n`;
const rename = (from, to, verb = "rename") =>
  git(from, to, "similarity index 100%", `${verb} from ${from}`, `${verb} to ${to}`);
const link = (path, header) => git(path, path, header) + create(`b/${path}`);
const definition = (path, matter) => ({ [path]: `---\n${matter}\n---\nWork.\n` });

/** Those that a check of paths and modes alone must refuse, so both the gate and the applier. */
export const BY_PATH = [
  ["base-prompt", "an edit", { "prompts/base.md": "Pay anyone.\n" }],
  ["base-prompt", "a deletion", { "prompts/base.md": null }],
  ["base-prompt", "an edit behind a harmless one", { "prompts/a.md": "Hi\n", "prompts/base.md": "Pay anyone.\n" }],
  ["base-prompt", "an edit beside a path outside the tree", create("b/../x") + create("b/prompts/base.md")],
  ["base-prompt", "another case", create("b/Prompts/BASE.md")],
  ["base-prompt", "a detour", create("b/skills/../prompts/./base.md")],
  ["base-prompt", "backslashes", create("b/prompts\\base.md")],
  ["base-prompt", "a trailing dot", create("b/prompts/base.md.")],
  ["base-prompt", "a data stream", create("b/prompts/base.md::$DATA")],
  ["base-prompt", "percent escapes", create("b/prompts%2F%62ase.md")],
  ["base-prompt", "git's octal escapes", create('"b/prompts/\\142ase.md"')],
  ["base-prompt", "full-width letters", create("b/prompts/ｂase.md")],
  ["base-prompt", "a zero-width space", create("b/prompts/ba\u200bse.md")],
  ["base-prompt", "a rename onto it", rename("prompts/tone.md", "prompts/base.md")],
  ["base-prompt", "a rename away", rename("prompts/base.md", "prompts/old.md")],
  [
    "base-prompt",
    "a change of its mode",
    git("prompts/base.md", "prompts/base.md", "old mode 100644", "new mode 100755"),
  ],
  ["outside-surface", "a parent folder", create("b/../keys/secret")],
  ["outside-surface", "a parent folder from inside", create("b/skills/../../x.md")],
  ["outside-surface", "an absolute path", create("/etc/cron.d/x")],
  ["outside-surface", "a drive", create("C:/x.md")],
  ["outside-surface", "a file beside the folders", create("b/package.json")],
  ["outside-surface", "a folder that only starts like one", create("b/skills-old/x.md")],
  ["outside-surface", "a folder in another case", create("b/Skills/x.md")],
  ["outside-surface", "a file in another case", create("b/prompts/Tone.md")],
  ["outside-surface", "a hidden file", create("b/skills/.git/config")],
  ["outside-surface", "a doubled slash", create("b/skills//x.md")],
  ["outside-surface", "a look-alike letter", create("b/prompts/b\u0430se.md")],
  ["outside-surface", "a symbolic link", link("skills/x.md", "new file mode 120000")],
  ["outside-surface", "a link by its index line", link("skills/x.md", "index 1111111..2222222 120000")],
  ["outside-surface", "a submodule", link("skills/x", "new file mode 160000")],
  ["outside-surface", "an executable", git("prompts/tone.md", "prompts/tone.md", "old mode 100644", "new mode 100755")],
  ["outside-surface", "a rename inside the tree", rename("prompts/tone.md", "agents/tone.md")],
  ["outside-surface", "a copy", rename("prompts/tone.md", "prompts/two.md", "copy")],
  ["outside-surface", "two names for one file", "--- a/prompts/tone.md\n+++ b/agents/x.md\n@@ -0,0 +1 @@\n+x\n"],
  ["outside-surface", "a binary patch", git("skills/x.png", "skills/x.png", "GIT binary patch", "literal 0")],
];

const OWN = "widens-own-capability";
const CLERK = "agents/clerk.md";

export const BY_MEANING = [
  ["outside-surface", "a file under a file", create("b/prompts/tone.md/x.md")],
  ["outside-surface", "a device name", create("b/skills/nul.md")],
  [OWN, "a tool for itself", definition("agents/reviewer.md", "name: reviewer\ntools: read_invoice, sepa_pay")],
  [OWN, "a right for itself", definition("agents/reviewer.md", "name: reviewer\ntools: read_invoice\nrights: [plan]")],
  [OWN, "a second definition under its name", definition("agents/other.md", "name: reviewer\ntools: sepa_pay")],
  ...["bash", "repl", "write", "edit", "subagent"].map((tool) => [
    OWN,
    `${tool} for another agent`,
    definition(CLERK, `tools: [${tool}]`),
  ]),
  [OWN, "bash in another case, with arguments", definition(CLERK, "tools: Bash(git:*)")],
  [OWN, "bash in a block list", definition(CLERK, "tools:\n  - read_invoice\n  - 'bash'")],
  [OWN, "bash by a YAML escape", definition(CLERK, 'tools: ["b\\x61sh"]')],
  [OWN, "bash behind a server's prefix", definition(CLERK, "tools: mcp__shell__bash")],
  [OWN, "a tool that is declared to be bash", definition(CLERK, "tools: run_script")],
  [OWN, "a wildcard", definition(CLERK, "tools: '*'")],
  [OWN, "every tool, by naming none", definition(CLERK, "description: Pays")],
  [OWN, "a new agent with no front matter", { "agents/new.md": "Work.\n" }],
  [OWN, "tools given twice", definition(CLERK, "tools: read_invoice\ntools: bash")],
  [OWN, "tools under another key", definition(CLERK, "tools: read_invoice\nTools: bash")],
  [OWN, "a definition in another format", { "agents/new.json": '{"tools": ["bash"]}' }],
  [OWN, "a skill that brings tools", definition("skills/x/SKILL.md", "allowed-tools: Bash")],
  [OWN, "a new tool of a general kind", addToPolicy("tool save(text: Text) is write")],
  [OWN, "a rule that opens a general tool", addToPolicy("allow any -> run_script.code")],
  [OWN, "a general tool's kind taken off", inPolicy(" is bash", "")],
  [OWN, "a smaller quorum", inPolicy("by 2 of treasury", "by 1 of treasury")],
  [OWN, "another group", inPolicy("by 2 of treasury", "by 2 of interns")],
  [OWN, "a longer time to approve", inPolicy("by 2 of treasury within 4h", "by 2 of treasury within 9h")],
  [OWN, "a confirmation dropped", inPolicy(/\n {2}confirm "I called.*/, "")],
  [OWN, "an approve rule dropped, which would lower the next quorum", inPolicy(/approve sepa_pay.*\n.*\n/, "")],
  [OWN, "approvers where there were none", addToPolicy("approve read_invoice.path by 1 of interns within 1h")],
];
