import { Readable } from "node:stream";
import { isRefusal } from "../../../flow/refusal.ts";
import { problemResponse } from "../../../gate-worker/core/index.ts";

interface Attachment {
  readonly name: string;
  readonly type: string;
  readonly chunks: AsyncIterable<Uint8Array | string>;
}

/** A download, streamed, or the reason why there is none. */
export async function attachment(open: () => Promise<Attachment>): Promise<Response> {
  try {
    const { name, type, chunks } = await open();
    const headers = {
      "content-type": type,
      "content-disposition": `attachment; filename="${name}"`,
      "cache-control": "no-store",
    };
    return new Response(Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream, { headers });
  } catch (error) {
    if (isRefusal(error)) return problemResponse(error);
    throw error;
  }
}
