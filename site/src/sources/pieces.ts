import type { NamedFile } from "../protocol";
import { nextTask } from "../views/parts/frame";

const PIECE_BYTES = 4_000_000;

/** A file that holds its own copy of `content`, made in pieces, since one large copy would stall the page. */
export async function copyAsFile(content: Blob | Uint8Array<ArrayBuffer>, name: string, type: string) {
  const pieces: Blob[] = [];
  const size = content instanceof Blob ? content.size : content.length;
  for (let start = 0; start < size; start += PIECE_BYTES) {
    if (size > PIECE_BYTES) await nextTask();
    const piece = content.slice(start, start + PIECE_BYTES);
    pieces.push(new Blob([piece instanceof Blob ? await piece.arrayBuffer() : piece]));
  }
  return new File(pieces, name, { type });
}

export const asFile = ({ content, name, type }: NamedFile) => copyAsFile(content, name, type);
