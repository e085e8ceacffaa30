import { Duplex } from "node:stream";
import { createGunzip, createInflateRaw } from "node:zlib";
import { configure } from "@zip.js/zip.js/lib/zip-core-custom.js";

/** What zip.js hands on at a time. */
const CHUNK_BYTES = 256 * 1024;

/**
 * Node's `DecompressionStream`, but for the size of its chunks. That one goes to the thread pool and back for each
 * 16 KiB, and so stands still for most of the time in which the verifier works on a chunk.
 */
class Inflater {
  readonly readable: ReadableStream;
  readonly writable: WritableStream;

  constructor(format: string) {
    const create = { gzip: createGunzip, "deflate-raw": createInflateRaw }[format];
    if (!create) throw new TypeError(`The format ${format} is not supported.`);
    const { readable, writable } = Duplex.toWeb(create({ chunkSize: CHUNK_BYTES }));
    this.readable = readable as ReadableStream;
    this.writable = writable as WritableStream;
  }
}

export function inflateInLargeChunks(): void {
  configure({ DecompressionStream: Inflater });
}
