"use client";

import { useParams } from "next/navigation";
import { SearchX } from "../../../../components/ui/icons.tsx";
import { Link } from "../../../../components/ui/link.tsx";
import { DeadEnd } from "../../../../components/ui/states.tsx";

export default function NoSuchEvent() {
  const { index } = useParams<{ index: string }>();
  const isIndex = /^\d+$/.test(index);
  return (
    <DeadEnd
      icon={SearchX}
      title={isIndex ? `There is no event ${index} that you may read.` : "An event's index is a whole number."}
    >
      {isIndex
        ? "The ledger does not reach that far, or the event is outside your systems."
        : `The address has "${index}" instead.`}{" "}
      <Link href="/events">Go to the list of events</Link>.
    </DeadEnd>
  );
}
