import { Lock, SearchX } from "../ui/icons.tsx";
import { Link } from "../ui/link.tsx";
import { DeadEnd } from "../ui/states.tsx";

export function NoSuchPage() {
  return (
    <DeadEnd icon={SearchX} title="There is nothing at this address.">
      Check the link, or go to the <Link href="/">overview</Link>.
    </DeadEnd>
  );
}

export function NotYourRole() {
  return (
    <DeadEnd icon={Lock} title="Your roles do not include this page.">
      <Link href="/settings">Settings</Link> shows what you hold. An admin can grant you more.
    </DeadEnd>
  );
}
