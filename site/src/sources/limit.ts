/** `covey.limits.TAB.file_bytes`, needed here to refuse a file before it fills the tab. */
const MAX_BYTES = 250_000_000;

export function checkSize(bytes: number, name: string): void {
  if (bytes > MAX_BYTES) {
    throw new Error(
      `${name} is over ${MAX_BYTES / 1e6} MB, more than a browser tab can take. ` +
        "Save fewer rows or columns, or use the covey command.",
    );
  }
}
