import type { ContentItem } from "../../gate-worker/worker/index.ts";
import { RevealableValue } from "../content/reveal.tsx";
import { Description, DescriptionList } from "../ui/description-list.tsx";
import { Untrusted } from "../ui/untrusted.tsx";

export function ContentList({ content }: { content: readonly ContentItem[] }) {
  const [only] = content;
  if (content.length === 1 && only?.name === "content")
    return <RevealableValue commitment={only.commitment} value={only.value} />;
  return (
    <DescriptionList>
      {content.map(({ name, commitment, value }) => (
        <Description key={`${name} ${commitment}`} term={<Untrusted>{name}</Untrusted>}>
          <RevealableValue commitment={commitment} value={value} />
        </Description>
      ))}
    </DescriptionList>
  );
}
