import { SearchX } from "../../../../components/ui/icons.tsx";
import { Link } from "../../../../components/ui/link.tsx";
import { DeadEnd } from "../../../../components/ui/states.tsx";

export default function NoSuchPrincipal() {
  return (
    <DeadEnd icon={SearchX} title="No person or key has this id in the systems that you may read.">
      A person's id starts with <code>p_</code> and a key's with <code>k_</code>.{" "}
      <Link href="/principals">Find them by name</Link>.
    </DeadEnd>
  );
}
