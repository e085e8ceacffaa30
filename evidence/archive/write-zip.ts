import { ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";

/** A file on its way into a pack. Its chunks are pulled once, and only after the file before it is complete. */
export interface OutgoingFile {
  readonly path: string;
  readonly chunks: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;
  /** For callers' data, which could shrink enough to pass for a zip bomb. */
  readonly uncompressed?: boolean;
}

/** Streams a zip at the pace of `sink`. On a failure the sink is aborted, so that half a zip never passes for one. */
export async function writeZip(files: AsyncIterable<OutgoingFile>, sink: WritableStream<Uint8Array>): Promise<void> {
  const zip = new ZipWriter(sink, { useWebWorkers: false });
  try {
    for await (const file of files) {
      await zip.add(file.path, streamOf(file), file.uncompressed ? { level: 0 } : {});
    }
    await zip.close();
  } catch (error) {
    await sink.abort(error).catch(() => undefined);
    throw error;
  }
}

export async function* zipEntryBytes({ chunks }: OutgoingFile): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  for await (const chunk of chunks) yield typeof chunk === "string" ? encoder.encode(chunk) : chunk;
}

function streamOf(file: OutgoingFile): ReadableStream<Uint8Array> {
  const chunks = zipEntryBytes(file);
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    async cancel() {
      await chunks.return(undefined);
    },
  });
}
