// A canvas writes no resolution into its PNG, so a word processor or a journal would take it for 72 or 96 dpi.

const SIGNATURE_AND_HEADER = 33;
const INCHES_A_METRE = 1000 / 25.4;

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

/** `png` with a pHYs chunk that gives its dots an inch, in place of any that it had. */
export async function withResolution(png: Blob, dpi: number): Promise<Blob> {
  const chunk = new Uint8Array(21);
  const fields = new DataView(chunk.buffer);
  fields.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  for (const offset of [8, 12]) fields.setUint32(offset, Math.round(dpi * INCHES_A_METRE));
  chunk[16] = 1;
  fields.setInt32(17, crc32(chunk.subarray(4, 17)));

  const bytes = await png.arrayBuffer();
  const parts: BlobPart[] = [bytes.slice(0, SIGNATURE_AND_HEADER), chunk];
  const old = new DataView(bytes);
  for (let start = SIGNATURE_AND_HEADER; start < bytes.byteLength; ) {
    const end = start + 12 + old.getUint32(start);
    if (old.getUint32(start + 4) !== fields.getUint32(4)) parts.push(png.slice(start, end));
    start = end;
  }
  return new Blob(parts, { type: png.type });
}
