// Which picture belongs to which point, and which may be loaded without asking.

import type { Analysis } from "../protocol";
import { textAt } from "../views/texts";
import { parseUrl } from "./url";

export interface Pictures {
  picture: ((point: number) => string | undefined) | null;
  /** Other hosts that the table points to. Nothing is asked of them until the user agrees. */
  waiting: string[];
}

const objectUrls = new WeakMap<File, string>();

function objectUrl(file: File): string {
  if (!objectUrls.has(file)) objectUrls.set(file, URL.createObjectURL(file));
  return objectUrls.get(file) as string;
}

/** "photos/Owl.PNG", "owl.png" and a row called "Owl" all mean the same picture. */
const stem = (path: string) => path.replace(/^.*[/\\]|\.(png|jpe?g|gif|webp|avif|svg)$/gi, "").toLowerCase();

/** Those of `files` that belong to a row which was clustered. */
export function picturesInUse({ pictures, names, rows }: Analysis, files: readonly File[]): File[] {
  const cells = pictures ?? names;
  if (!cells || !files.length) return [];
  const wanted = new Set(Array.from(rows, (_, point) => stem(textAt(cells, point).trim())));
  return files.filter((file) => wanted.has(stem(file.name)));
}

/** `base` is the table's own address, against which relative addresses are read. */
export function findPictures(
  { pictures, names, rows }: Analysis,
  files: readonly File[],
  allowedHosts: readonly string[],
  base?: string,
): Pictures {
  const cells = pictures ?? (files.length ? names : null);
  if (!cells) return { picture: null, waiting: [] };
  const dropped = new Map(files.map((file) => [stem(file.name), file]));
  const waiting = new Set<string>();
  const tableUrl = base ? parseUrl(base, location.href) : undefined;

  function address(cell: string): string | undefined {
    if (cell.startsWith("data:image/")) return cell;
    const file = dropped.get(stem(cell));
    if (file) return objectUrl(file);
    const url = pictures && cell && parseUrl(cell, tableUrl);
    if (!url || !/^https?:$/.test(url.protocol)) return;
    if (url.origin === location.origin || allowedHosts.includes(url.host)) return url.href;
    waiting.add(url.host);
  }

  const addresses = Array.from(rows, (_, point) => address(textAt(cells, point).trim()));
  return { picture: addresses.some(Boolean) ? (point) => addresses[point] : null, waiting: [...waiting] };
}
