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
