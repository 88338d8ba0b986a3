// From a link to the table that it names, and from a small table to a link that holds it.
import { fetchAsset } from "../engine/assets";
import { ALGORITHMS, AUTO, type Subject } from "../protocol";
import type { Link } from "../state/fragment";
import { named } from "../state/registries";
import { without } from "../state/values";
import { fetchTable } from "./address";
import { isProject } from "./project";
import { SAMPLES, sampleById } from "./samples";

/** The file, compressed, in characters that a fragment need not escape. A project is compressed already. */
export async function packFile(file: File): Promise<{ table: string; name: string }> {
  const stream = (await isProject(file)) ? file : file.stream().pipeThrough(new CompressionStream("gzip"));
  const zipped = await new Response(stream).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(zipped), (byte) => String.fromCharCode(byte)).join(""));
  return { table: base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), name: file.name };
}

/** The file stays compressed: the engine unpacks it, within its limits. */
function packedFile(table: string, name = "table.csv"): File {
  try {
    const zipped = atob(table.replaceAll("-", "+").replaceAll("_", "/"));
    return new File([Uint8Array.from(zipped, (character) => character.charCodeAt(0))], name);
  } catch {
    throw new Error("The table in this link is damaged. The link was probably cut short: copy all of it.");
  }
}

/** The table and Recipe that a link asks for. A link that names no table shows the first sample. */
export async function openLink({ source, recipe }: Link, signal?: AbortSignal): Promise<Subject> {
  if (source.table) return { data: { file: packedFile(source.table, source.name) }, recipe };
  if (source.data) {
    const { file, range } = await fetchTable(source.data, signal);
    return { data: { file }, recipe: { ...(range && { range }), ...recipe } };
  }
  const sample = sampleById(source.sample ?? SAMPLES[0].id);
  if (!sample) {
    const ids = SAMPLES.map(({ id }) => id).join(", ");
    throw new Error(`There is no sample called “${source.sample}”. The samples are ${ids}.`);
  }
  const content = await (await fetchAsset(`samples/${sample.id}.csv`)).blob();
  // A link that cuts at a height, or names a method that finds k, has no use for the sample's k.
  const findsK = recipe.algorithm === AUTO || named(ALGORITHMS, recipe.algorithm)?.finds_k;
  const own = without(sample.recipe ?? {}, findsK || recipe.height !== undefined ? ["k"] : []);
  return { data: { file: new File([content], `${sample.id}.csv`) }, recipe: { ...own, ...recipe } };
}
