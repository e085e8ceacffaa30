import { notFound } from "next/navigation";
import { GrantList } from "../../../../../components/settings/grant-list.tsx";
import { OfferFields } from "../../../../../components/settings/offer-fields.tsx";
import { SigningKeyList } from "../../../../../components/settings/signing-key-list.tsx";
import { WayBack } from "../../../../../components/settings/way-back.tsx";
import { WaitingKey } from "../../../../../components/signing/waiting-key.tsx";
import { ActionForm, SubmitButton } from "../../../../../components/ui/action-form.tsx";
import { ButtonLink } from "../../../../../components/ui/button.tsx";
import { Card } from "../../../../../components/ui/card.tsx";
import { Link } from "../../../../../components/ui/link.tsx";
import { Notice } from "../../../../../components/ui/notice.tsx";
import { PageHeader } from "../../../../../components/ui/page-header.tsx";
import { Untrusted } from "../../../../../components/ui/untrusted.tsx";
import { isInForce } from "../../../../../flow/governance/people.ts";
import { isOn } from "../../../../../flow/governance/settings.ts";
import { counted } from "../../../../../flow/wording.ts";
import { currentTime, liveServices } from "../../../../../gate-worker/core/index.ts";
import {
  groupsInPolicies,
  isAddressConfirmed,
  namer,
  readKeyring,
} from "../../../../../gate-worker/governance/index.ts";
import { requireAdmin } from "../../admin.ts";
import { revokeSigningKeyAction, signOutEverywhereAction } from "../../signing-key-actions.ts";
import { readViewerKeyring } from "../../viewer-keyring.ts";
import { grantAction, revokeGrantAction, signInLinkAction } from "../actions.ts";

export const metadata = { title: "Person" };

export default async function PersonPage({ params }: { params: Promise<{ person: string }> }) {
  const admin = await requireAdmin();
  const { person } = await params;
  const services = liveServices();
  const { governance } = services.gate;
  const { grants, signingKeys } = governance.people.get(person) ?? notFound();
  const [theirs, own, nameOf] = await Promise.all([
    readKeyring(services, person),
    readViewerKeyring(services, admin.person),
    namer(services),
  ]);
  const now = currentTime(services);
  const held = counted(grants.filter((grant) => isInForce(grant, now)).length, "grant");
  const isSelf = person === admin.person;

  return (
    <>
      <PageHeader
        name="Person"
        parent={{ href: "/settings/people", name: "People" }}
        title={
          <>
            <Untrusted>{theirs.name}</Untrusted> holds {held} and {counted(theirs.keys.length, "signing key")}.
          </>
        }
        actions={<ButtonLink href={`/principals/${person}`}>What they answer for</ButtonLink>}
      >
        <Untrusted>{theirs.email}</Untrusted>
        {!isAddressConfirmed(services, person) && ", as they typed it into an open invite"}
      </PageHeader>
      {theirs.waiting && <WaitingKey waiting={theirs.waiting} keyring={own} />}
      <Card flush title="Roles and groups">
        <GrantList grants={grants} now={now} nameOf={nameOf} revokeAction={revokeGrantAction} />
      </Card>
      {isSelf && !isOn(governance, "singlePerson") ? (
        <Notice title="Nobody grants to themselves">
          Ask another admin. If you work alone, turn on <Link href="/settings/switches">single-person mode</Link>.
        </Notice>
      ) : (
        <Card title="Grant more">
          <ActionForm action={grantAction} className="flex flex-col gap-4">
            <input type="hidden" name="person" value={person} />
            <OfferFields systems={[...governance.systems.keys()]} groups={groupsInPolicies(governance)} />
            <SubmitButton>Grant</SubmitButton>
          </ActionForm>
        </Card>
      )}
      {signingKeys.length > 0 && (
        <Card flush title="Signing keys">
          <SigningKeyList keys={signingKeys} keyring={theirs} nameOf={nameOf} revokeAction={revokeSigningKeyAction} />
        </Card>
      )}
      {!isSelf && (
        <WayBack person={person} signOutAction={signOutEverywhereAction} signInLinkAction={signInLinkAction} />
      )}
    </>
  );
}
