// The bytes that pass between a page and the engine. `covey/engine/wire.py` describes them.

const ARRAYS = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
type ArrayKind = keyof typeof ARRAYS;
type Path = (string | number)[];
type Part =
  | { path: Path; kind: "number"; text: string }
  | { path: Path; kind: ArrayKind; bytes: number }
  | { path: Path; kind: "file"; name: string; key: string; bytes?: number };

const padding = (length: number) => -length & 7;

const fileKeys = new WeakMap<File, string>();

/** Random, because one local server answers many tabs. */
export function fileKey(file: File): string {
  if (!fileKeys.has(file)) fileKeys.set(file, crypto.getRandomValues(new Uint32Array(3)).join("-"));
  return fileKeys.get(file) as string;
}

/** A file goes by its key alone, unless `attach` asks for its content. */
export async function encode(message: object, attach: (file: File) => boolean): Promise<ArrayBuffer> {
  const parts: Part[] = [];
  const blocks: (File | Uint8Array<ArrayBuffer>)[] = [];

  function plain(value: unknown, path: Path): unknown {
    if (typeof value === "number" && !Number.isFinite(value)) {
      parts.push({ path, kind: "number", text: String(value) });
    } else if (typeof value !== "object" || value === null) {
      return value;
    } else if (value instanceof File) {
      const bytes = attach(value) ? value.size : undefined;
      parts.push({ path, kind: "file", name: value.name, key: fileKey(value), bytes });
      if (bytes) blocks.push(value, new Uint8Array(padding(bytes)));
    } else if (ArrayBuffer.isView(value)) {
      const kind = (Object.keys(ARRAYS) as ArrayKind[]).find((name) => value instanceof ARRAYS[name]);
      if (!kind) throw new TypeError(`A message cannot hold the ${value.constructor.name} at ${path}.`);
      const { buffer, byteOffset, byteLength } = value;
      parts.push({ path, kind, bytes: byteLength });
      blocks.push(new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength));
      blocks.push(new Uint8Array(padding(byteLength)));
    } else if (Array.isArray(value)) {
      return value.map((item, index) => plain(item, [...path, index]));
    } else {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, plain(item, [...path, key])]),
      );
    }
    return null;
  }

  const header = new TextEncoder().encode(JSON.stringify({ value: plain(message, []), parts }));
  const spaces = new Uint8Array(padding(4 + header.length)).fill(32);
  blocks.unshift(new Uint8Array(Uint32Array.of(header.length + spaces.length).buffer), header, spaces);
  // A Blob joins a large file off the main thread, but costs a round trip that small messages can skip.
  return blocks.every((block) => block instanceof Uint8Array) ? join(blocks) : new Blob(blocks).arrayBuffer();
}

function join(blocks: Uint8Array[]): ArrayBuffer {
  const joined = new Uint8Array(blocks.reduce((total, block) => total + block.length, 0));
  let offset = 0;
  for (const block of blocks) {
    joined.set(block, offset);
    offset += block.length;
  }
  return joined.buffer;
}

/** Typed arrays in the result are views of `buffer`, so nothing is copied. */
export function decode<Message>(buffer: ArrayBuffer): Message {
  let offset = 4 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, offset - 4)));
  for (const part of header.parts as Exclude<Part, { kind: "file" }>[]) {
    const holder = part.path.slice(0, -1).reduce((parent, key) => parent[key], header.value);
    const last = part.path[part.path.length - 1];
    if (part.kind === "number") {
      holder[last] = Number(part.text);
    } else {
      const Typed = ARRAYS[part.kind];
      holder[last] = new Typed(buffer, offset, part.bytes / Typed.BYTES_PER_ELEMENT);
      offset += part.bytes + padding(part.bytes);
    }
  }
  return header.value;
}
