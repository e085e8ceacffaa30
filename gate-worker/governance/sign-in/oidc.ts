import type { AuthContext } from "better-auth";
import { APIError, createAuthMiddleware } from "better-auth/api";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import { openInviteFor } from "../../../flow/governance/permit-invites.ts";
import type { Services } from "../../core/index.ts";
import { currentTime } from "../../core/index.ts";
import { join } from "../people/accept.ts";
import type { IdentityProvider } from "./identity-provider.ts";
import { standInAddress, standInFor } from "./session.ts";

type Claims = Readonly<Record<string, unknown>>;

/** Microsoft Entra sends no `email_verified`. Its `xms_edov` says that the tenant owns the address's domain. */
function verifiedAddress({ email, emailVerified, xms_edov }: Claims): string | undefined {
  return typeof email === "string" && (emailVerified === true || xms_edov === true) ? email : undefined;
}

/** Whether the person has joined, or joins now by an invite that was made out to their address. */
async function admit(services: Services, email: string, { name }: Claims): Promise<boolean> {
  await services.log.refresh();
  const { governance } = services.gate;
  const person = services.pseudonyms.person(email);
  if (governance.people.has(person)) return true;
  const invite = openInviteFor(governance, person, currentTime(services));
  if (invite) await join(services, invite, { email, name: typeof name === "string" && name ? name : email });
  return invite !== undefined;
}

/**
 * No link between an account at the provider and a person is stored, so there is none to edit:
 * the verified address gives the person's id at every sign-in.
 */
export function oidc(
  services: Services,
  { issuer, clientId, clientSecret }: IdentityProvider,
  context: () => Promise<Pick<AuthContext, "internalAdapter">>,
) {
  const personOf = (claims: Claims) => services.pseudonyms.person(verifiedAddress(claims) ?? "");
  return genericOAuth({
    config: [
      {
        providerId: "oidc",
        discoveryUrl: `${issuer}/.well-known/openid-configuration`,
        clientId,
        ...(clientSecret && { clientSecret, authentication: "basic" }),
        scopes: ["openid", "email", "profile"],
        requireIdTokenVerification: true,
        disableSignUp: true,
        accountSubject: ({ profile }) => personOf(profile),
        async mapProfileToUser(claims) {
          const email = verifiedAddress(claims);
          if (!email) return { email: "" };
          const person = personOf(claims);
          if (await admit(services, email, claims)) await standInFor(await context(), person);
          return { name: person, email: standInAddress(person), emailVerified: true, image: undefined };
        },
      },
    ],
  });
}

/** better-auth would also take an ID token from the client, with no nonce of ours: whoever had seen one could use it. */
export const onlyByRedirect = createAuthMiddleware(async ({ body }) => {
  if (body?.idToken !== undefined) throw new APIError("BAD_REQUEST", { message: "Sign in through the provider." });
});
