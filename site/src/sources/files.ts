// Files on their way into the page, and out of it.
import { MAX_FILE_BYTES, type NamedFile } from "../protocol";
import { nextTask } from "../views/parts/hooks";

const PIECE_BYTES = 4_000_000;

/** Refuses a file before it fills the tab. */
export function checkSize(bytes: number, name: string): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new Error(
    `${name} is over ${MAX_FILE_BYTES / 1e6} MB, more than a browser tab can take. ` +
      "Save fewer rows or columns, or use the covey command.",
  );
}

/** A file that holds its own copy of `content`, made in pieces, since one large copy would stall the page. */
async function copyAsFile(content: Blob | Uint8Array<ArrayBuffer>, name: string, type: string) {
  const pieces: Blob[] = [];
  const size = content instanceof Blob ? content.size : content.length;
  for (let start = 0; start < size; start += PIECE_BYTES) {
    if (size > PIECE_BYTES) await nextTask();
    const piece = content.slice(start, start + PIECE_BYTES);
    pieces.push(new Blob([piece instanceof Blob ? await piece.arrayBuffer() : piece]));
  }
  return new File(pieces, name, { type });
}

/** A copy, because a file picked from disk can no longer be read once it is saved again. */
export async function copyOf(file: File): Promise<File> {
  checkSize(file.size, file.name);
  return copyAsFile(file, file.name, file.type).catch(() => {
    throw new Error(`“${file.name}” could not be read. If it is a folder, drop the files that are in it.`);
  });
}

export const asFile = ({ content, name, type }: NamedFile) => copyAsFile(content, name, type);

/** The start of the name of a download made from `file`. */
export const stemOf = (file: File) => file.name.replace(/\.\w+(\.gz)?$/, "");

/** Hands a file to the browser's downloads. */
export function download(file: File): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  // Safari reads the address only after asking the user.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
