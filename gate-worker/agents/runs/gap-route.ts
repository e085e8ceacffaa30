import { valueReply } from "../../../flow/wire/replies.ts";
import { gapRequest } from "../../../flow/wire/requests.ts";
import type { Api, Services } from "../../core/index.ts";
import { eventIn, formatValueHandle } from "./handles.ts";
import { runPost } from "./run-post.ts";

/** What the calls brought enters as a value from no declared source, so the run is untrusted and secret from then on. */
export function gapRoute(api: Api, services: Services): void {
  runPost(
    api,
    services,
    { path: "gaps", summary: "Report calls that went ahead with no decision", body: gapRequest, reply: valueReply },
    (session, run, { content, ...gap }) => {
      session.evidence(run, "value.attested");
      const [name, kept] = [session.commit("gap"), session.keep(content)];
      session.execute(run, { type: "value.attested", body: { source: null, name, content: kept, read: true, gap } });
    },
    (written) => {
      const { index, body } = eventIn(written, "value.attested");
      return { value: formatValueHandle(index), label: body.label };
    },
  );
}
