/** What each folder may import, as in docs/architecture.md. */
const MAY_IMPORT = {
  flow: [],
  db: [],
  ledger: ["db"],
  evidence: ["flow", "ledger"],
  "gate-worker": ["flow", "db", "ledger", "evidence"],
  app: ["flow", "db", "ledger", "evidence", "gate-worker", "components"],
  components: ["flow", "ledger", "evidence", "gate-worker", "app"],
  sdk: ["flow"],
};
const FOLDERS = [...Object.keys(MAY_IMPORT), "cli", "e2e", "bench"];

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  name: `layer-${folder}`,
  severity: "error",
  from: { path: `^${folder}/` },
  to: { path: `^(${FOLDERS.filter((other) => other !== folder && !allowed.includes(other)).join("|")})/` },
}));

module.exports = {
  forbidden: [
    ...layers,
    { name: "flow-is-pure", severity: "error", from: { path: "^flow/" }, to: { dependencyTypes: ["core"] } },
    {
      name: "checker-imports-nothing",
      severity: "error",
      from: { path: "^evidence/checker/" },
      to: { pathNot: "^evidence/checker/" },
    },
    {
      name: "applier-stands-alone",
      severity: "error",
      from: { path: "^gate-worker/change/applier\\.ts$" },
      to: { pathNot: "^node_modules/diff/" },
    },
    {
      name: "verifying-half-runs-in-a-browser",
      severity: "error",
      from: { path: "^ledger/format/" },
      to: { path: "^(db/|ledger/(?!format/))" },
    },
    {
      name: "formats-need-no-node",
      severity: "error",
      from: { path: "^ledger/format/" },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.(test|testing)\\.tsx?$" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
