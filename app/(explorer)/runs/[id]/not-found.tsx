import { SearchX } from "../../../../components/ui/icons.tsx";
import { Link } from "../../../../components/ui/link.tsx";
import { DeadEnd } from "../../../../components/ui/states.tsx";

export default function NoSuchRun() {
  return (
    <DeadEnd icon={SearchX} title="There is no such run that you may read.">
      A run's id is r_ and 22 characters. This one is not in the ledger, or is outside your systems.{" "}
      <Link href="/runs">Go to the list of runs</Link>.
    </DeadEnd>
  );
}
