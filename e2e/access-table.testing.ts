/** Who is tried. The outsider holds every role and the group, but only on a system in which nothing has happened. */
export const PEOPLE = {
  "no role": { roles: ["auditor"], revoked: true },
  approver: { groups: ["treasury"] },
  auditor: { roles: ["auditor"] },
  compliance: { roles: ["compliance"] },
  operator: { roles: ["operator"] },
  admin: { roles: ["admin"] },
  outsider: {
    roles: ["auditor", "compliance", "operator", "admin"],
    groups: ["treasury"],
    systems: ["elsewhere"],
    clearance: "secret",
  },
};

const LOGIN = Object.keys(PEOPLE);
const ANYONE = [...LOGIN, "nobody"];
const ROLE = ["auditor", "compliance", "operator", "admin", "outsider"];
const ROLE_OR_GROUP = [...ROLE, "approver"];
const AUDITING = ["auditor", "compliance", "outsider"];
const AUDITING_ALL_SYSTEMS = ["auditor", "compliance"];
const COMPLIANCE = ["compliance", "outsider"];
const COMPLIANCE_ALL_SYSTEMS = ["compliance"];
const OPERATOR = ["operator", "outsider"];
const ADMIN = ["admin"];

/** Who gets past the door of each page and route handler. Everyone else is sent to sign in, or refused with 403. */
export const PAGES = {
  "GET /sign-in": ANYONE,
  "GET /invite/[secret]": ANYONE,
  "GET /icon.svg": ANYONE,
  "GET /": LOGIN,
  "GET /settings": LOGIN,
  "GET /settings/systems": OPERATOR,
  "GET /settings/people": ADMIN,
  "GET /settings/people/[person]": ADMIN,
  "GET /settings/keys": ADMIN,
  "GET /settings/switches": ADMIN,
  "GET /settings/webhooks": ADMIN,
  "GET /approvals": LOGIN,
  "GET /approvals/[id]": ROLE_OR_GROUP,
  "GET /approvals/pulse": ROLE_OR_GROUP,
  "GET /calls": ROLE,
  "GET /calls/reconcile": ROLE,
  "GET /runs": ROLE,
  "GET /runs/[id]": ROLE,
  "GET /trace": ROLE,
  "GET /search": ROLE,
  "GET /events": ROLE,
  "GET /events/[index]": ROLE,
  "GET /events/[index]/panel": ROLE,
  "GET /findings": ROLE,
  "GET /principals": ROLE,
  "GET /principals/access": ROLE,
  "GET /principals/signers": ROLE,
  "GET /principals/[id]": ROLE,
  "GET /principals/[id]/signatures": ROLE,
  "GET /sample": ROLE,
  "GET /trust": ROLE,
  "POST /export": AUDITING,
  "GET /integrity": ROLE,
  "GET /integrity/trust": ROLE,
  "POST /integrity/pack": AUDITING,
  "GET /policies": ROLE,
  "GET /policies/[system]": ROLE,
  "GET /policies/[system]/edit": ROLE,
  "GET /policies/[system]/lists/[list]": ROLE,
  "POST /policies/[system]/lists/[list]/upload": ROLE,
  "GET /changes": ROLE_OR_GROUP,
  "GET /changes/[id]": ROLE_OR_GROUP,
  "GET /reports": AUDITING,
  "GET /reports/[report]": AUDITING_ALL_SYSTEMS,
  "POST /reports/[report]/download": AUDITING_ALL_SYSTEMS,
  "GET /reports/profiles": AUDITING,
  "GET /reports/holds": AUDITING,
  "GET /reports/erasure": COMPLIANCE_ALL_SYSTEMS,
  "GET /reports/erasure/[receipt]": COMPLIANCE_ALL_SYSTEMS,
  "POST /reports/erasure/export": COMPLIANCE,
};

/** The same for each server action, by its folder and name. The ledger's rules are asked again behind these doors. */
export const ACTIONS = {
  "invite/[secret] acceptInviteAction": ANYONE,
  "settings offerKeyAction": LOGIN,
  "settings revokeSigningKeyAction": LOGIN,
  "settings signOutEverywhereAction": LOGIN,
  // Everyone may do these two for their own key. They are tried for somebody else's.
  "settings vouchAction": ADMIN,
  "settings discardKeyAction": ADMIN,
  "settings/systems setModeAction": OPERATOR,
  "settings/people inviteAction": ADMIN,
  "settings/people signInLinkAction": ADMIN,
  "settings/people revokeInviteAction": ADMIN,
  "settings/people grantAction": ADMIN,
  "settings/people revokeGrantAction": ADMIN,
  "settings/keys createKeyAction": ADMIN,
  "settings/keys revokeKeyAction": ADMIN,
  "settings/switches setSwitchAction": ADMIN,
  "settings/webhooks removeWebhookAction": ADMIN,
  "settings/webhooks testWebhookAction": ADMIN,
  "settings/webhooks setWebhookAction": ADMIN,
  "approvals signAction": LOGIN,
  "approvals revealAction": LOGIN,
  "events/[index] note": AUDITING,
  "events/[index] reveal": AUDITING,
  "search search": ROLE,
  "calls/reconcile compareStatement": ROLE,
  "calls/reconcile downloadComparison": AUDITING,
  "findings acknowledge": AUDITING,
  "principals/[id] checkAgainstLedger": ROLE,
  "integrity anchorNow": ROLE,
  "integrity checkPack": AUDITING,
  "integrity review": ADMIN,
  "policies proposeEditAction": ROLE,
  "policies proposeRollbackAction": ROLE,
  "policies setConsoleAction": [...ADMIN, "outsider"],
  "changes signChangeAction": LOGIN,
  "changes revealChangeAction": LOGIN,
  "reports order": AUDITING,
  "reports/profiles saveProfile": COMPLIANCE,
  "reports/holds place": COMPLIANCE,
  "reports/holds release": COMPLIANCE,
  "reports/erasure preview": COMPLIANCE,
  "reports/erasure confirm": COMPLIANCE,
};

/** The server's own routes that ask for no API key. Every other one refuses a login of any role with 401. */
export const OPEN_ROUTES = [
  "GET /healthz",
  "GET /readyz",
  "GET /metrics",
  "GET /log/checkpoint",
  "GET /v1/openapi.json",
  "GET /verifier.html",
  "POST /auth/passkey/challenge",
  "POST /auth/passkey/verify",
  "POST /auth/sign-in/social",
  "GET /auth/callback/oidc",
  "POST /sign-out",
  "GET /invite/demo/:person/:proof",
];
