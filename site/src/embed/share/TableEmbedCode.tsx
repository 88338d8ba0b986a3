// How a link reaches the workbench's table: by a sample's name, by an address, or by holding it.
import { sampleById } from "../../sources/samples";
import { linkFields, type Source } from "../../state/fragment";
import type { Shown } from "../../state/session";
import type { Workspace } from "../../state/workspace";
import { EmbedCode } from "./EmbedCode";
import { PackedEmbedCode } from "./PackedEmbedCode";
import { absolute } from "./snippets";

export function TableEmbedCode({ workspace, shown }: { workspace: Workspace; shown: Shown }) {
  const { sample, data } = workspace.source;
  const title = `Clusters in ${sampleById(sample)?.title ?? workspace.data.file.name}`;
  const codeFor = (source: Source) => {
    const fields = linkFields({ ...workspace, source });
    return <EmbedCode key={String(fields)} title={title} fields={fields} />;
  };
  if (sample) return codeFor({ sample });
  if (!data) return <PackedEmbedCode workspace={workspace} shown={shown} title={title} />;
  return (
    <>
      <p class="notice">
        <b>The link and the snippets hold the table’s address.</b> Each reader fetches the whole table from
        there, every row and column, so it must stay open to them, and later changes to it will show.
      </p>
      {codeFor({ data: absolute(data) })}
    </>
  );
}
