import type { Analysis } from "../protocol";
import { fetchAsset } from "./assets";
import { decode } from "./wire";

/** The folder of this build's first answers. The build sets it. */
declare const FIRST_ANSWERS: string;

/** An answer that the build computed, to show while Python loads. Rejects if there is none. */
export async function firstAnswer<Answer>(key: string): Promise<Answer> {
  const response = await fetchAsset(`${FIRST_ANSWERS}/${key}.bin`);
  const unpacked = new Response(response.body?.pipeThrough(new DecompressionStream("gzip")));
  return decode<{ value: Answer }>(await unpacked.arrayBuffer()).value;
}

/** A sample's first Analysis. Its pictures are copied out of `table`, so as not to be downloaded twice. */
export async function firstAnalysis(key: string, table: File): Promise<Analysis> {
  const { picture_starts, ...analysis } = await firstAnswer<Analysis & { picture_starts: number[] }>(key);
  if (!analysis.pictures) return analysis;
  const { ends } = analysis.pictures;
  const pieces = picture_starts.map((start, row) =>
    table.slice(start, start + ends[row] - (ends[row - 1] ?? 0)),
  );
  return { ...analysis, pictures: { ends, utf8: new Uint8Array(await new Blob(pieces).arrayBuffer()) } };
}
