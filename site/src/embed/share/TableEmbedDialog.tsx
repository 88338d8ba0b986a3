// How a link reaches the workbench's table: by a sample's name, by an address, or by holding it.
import { useState } from "preact/hooks";
import { engine } from "../../engine/client";
import { Button, Notice, Problem } from "../../panels/controls";
import { useAsync } from "../../panels/useAnswer";
import type { DisclosureValues, Display } from "../../protocol";
import { saveReport } from "../../report/save";
import { asFile, download } from "../../sources/files";
import { packFile } from "../../sources/link";
import { picturesInUse } from "../../sources/pictures";
import { sampleById } from "../../sources/samples";
import type { Shown } from "../../state/answers";
import { linkFields, type Source } from "../../state/fragment";
import { without } from "../../state/values";
import { subjectOf, type Workspace } from "../../state/workspace";
import { formatCount } from "../../views/numbers";
import { ContentsList, useContents } from "./ContentsList";
import { EmbedCode } from "./EmbedCode";
import { ShareDialog } from "./EmbedDialog";
import { absolute } from "./snippets";

/** Browsers take far longer links, but editors and course sites often cut them. */
const LONGEST_TABLE = 32_000;
/** Past this, mail and chat programs may break a link. */
const SAFE_TABLE = 2_000;
/** No real table with more clustered cells than this packs into `LONGEST_TABLE`. */
const MOST_CELLS = 500_000;
const MOST_PICTURE_BYTES = 2_000_000;

const BY_ADDRESS =
  "The link and the snippets hold the table’s address. Each reader fetches the whole table from there, every row and column, so it must stay open to them, and later changes to it will show.";

interface Props {
  workspace: Workspace;
  shown: Shown;
}

export function TableEmbedDialog({ workspace, shown, onClose }: Props & { onClose(): void }) {
  const { sample, data } = workspace.source;
  const title = `Clusters in ${sampleById(sample)?.title ?? workspace.data.file.name}`;
  const source = sample ? { sample } : data && { data: absolute(data) };
  const fields = source && linkFields({ ...workspace, source });
  return (
    <ShareDialog onClose={onClose}>
      <Notice text={!sample && data && BY_ADDRESS} />
      {fields ? (
        <EmbedCode key={String(fields)} title={title} fields={fields} />
      ) : (
        <PackedEmbedCode workspace={workspace} shown={shown} title={title} />
      )}
    </ShareDialog>
  );
}

interface Packed {
  /** Absent if the table is too large. */
  source?: Source;
  withoutPictures?: boolean;
}

/** Without the columns that only another figure would show. */
function displayOnScreen({ display, drawing }: Shown): Display {
  const own = without(display, "axes" in drawing.answer ? [] : ["colour", "axes"]);
  // A heatmap has strips by default, and a dendrogram only those that were chosen.
  if (drawing.kind === "heatmap") return own;
  return { ...own, strips: (drawing.kind === "dendrogram" && own.strips) || [] };
}

/** A link to a table of the user's own has to hold it. It holds no more of it than the figure needs. */
function PackedEmbedCode({ workspace, shown, title }: Props & { title: string }) {
  const [subject, display] = [subjectOf(workspace), displayOnScreen(shown)];
  const { listing, error } = useContents(workspace, display);
  const [problem, setProblem] = useState("");
  const [address, setAddress] = useState("");
  const [writing, setWriting] = useState(false);
  const disclosure = listing?.disclosure;
  const inUse = picturesInUse(shown.analysis, workspace.pictures);

  async function projectOf(disclosure: DisclosureValues, pictures: File[], signal?: AbortSignal) {
    const request = { ...subject, disclosure, names: workspace.names, pictures, display };
    return asFile(await engine.call("sharing.project", request, { signal }));
  }

  async function pack(disclosure: DisclosureValues, pictures: File[], signal?: AbortSignal): Promise<Packed> {
    const { rows, receipt } = shown.analysis;
    if (rows.length * (receipt.features.length || rows.length) > MOST_CELLS) return {};
    const bytes = pictures.reduce((sum, { size }) => sum + size, 0);
    const source =
      bytes <= MOST_PICTURE_BYTES && (await packFile(await projectOf(disclosure, pictures, signal)));
    if (source && source.table.length <= LONGEST_TABLE) return { source };
    return pictures.length ? { ...(await pack(disclosure, [], signal)), withoutPictures: true } : {};
  }

  const packed = useAsync(
    async ({ signal }) => disclosure && pack(disclosure, disclosure.row_names ? inUse : [], signal),
    [disclosure],
  );
  const failure = error || packed.error || problem;
  if (failure) return <Problem text={failure} />;
  if (!listing || !disclosure) return <p role="status">Packing the table…</p>;

  const save = (file: Promise<File>) => {
    setWriting(true);
    file.then(download, (error) => setProblem(error.message)).finally(() => setWriting(false));
  };
  const saveProject = () => save(projectOf(disclosure, inUse));
  const saveAsReport = () => save(saveReport(workspace, disclosure));
  // A link made for other contents must not be there to copy.
  const current = packed.fresh ? packed.answer : undefined;
  const length = current?.source?.table?.length ?? 0;
  const source = current && (current.source ?? (address && { data: address }));
  return (
    <>
      <div class="notice stack">
        <p>
          <b>The link and the snippets hold your data.</b> Anyone who has one can read what is listed here,
          and nothing else. Nothing is uploaded.
          {length > SAFE_TABLE &&
            ` The table takes ${formatCount(length)} characters, and some mail and chat programs cut so long a link.`}
          {current?.source && current.withoutPictures && <b> The pictures do not fit, and are left out.</b>}
        </p>
        <ContentsList {...listing} pictures={inUse.length} />
        <Button label="Save a report with these contents" disabled={writing} onClick={saveAsReport} />
      </div>
      {!current && <p role="status">Packing the table…</p>}
      {current && !current.source && (
        <div class="notice stack">
          <span>
            <b>This table is too large to travel in a link.</b> This project file holds what is listed above.
            Send it to someone, or put it on the web and enter its address here.
          </span>
          <Button label="Download the project" disabled={writing} onClick={saveProject} />
          <span class="row stretch">
            <input
              type="url"
              aria-label="The project’s address"
              placeholder="https://example.org/table.covey"
              onChange={(event) => setAddress(event.currentTarget.value.trim())}
            />
            {/* Leaving the field is what applies it. */}
            <Button label="Make the link" />
          </span>
        </div>
      )}
      {/* The project brings its own choices and names. */}
      {source && (
        <EmbedCode key={Object.values(source).join()} title={title} fields={Object.entries(source)} />
      )}
    </>
  );
}
