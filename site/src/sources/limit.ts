import { MAX_FILE_BYTES } from "../protocol";

/** Refuses a file before it fills the tab. */
export function checkSize(bytes: number, name: string): void {
  if (bytes > MAX_FILE_BYTES) {
    throw new Error(
      `${name} is over ${MAX_FILE_BYTES / 1e6} MB, more than a browser tab can take. ` +
        "Save fewer rows or columns, or use the covey command.",
    );
  }
}
