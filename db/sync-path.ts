import fs from "node:fs";

/** Waits until a file, or a folder's list of names, is on the disk. */
export function syncPath(path: string): void {
  // Windows syncs only what is open for writing, which a folder cannot be.
  const isFolder = fs.statSync(path).isDirectory();
  if (isFolder && process.platform === "win32") return;
  const descriptor = fs.openSync(path, isFolder ? "r" : "r+");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
