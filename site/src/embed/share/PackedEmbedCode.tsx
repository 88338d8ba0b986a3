// A link to a table of the user's own has to hold it. It holds no more of it than the figure needs.
import { useEffect, useState } from "preact/hooks";
import { engine } from "../../engine/client";
import { download } from "../../panels/download";
import { useAnswer } from "../../panels/useAnswer";
import type { DisclosureValues } from "../../protocol";
import { saveReport } from "../../report/save";
import { packFile } from "../../sources/link";
import { asFile } from "../../sources/pieces";
import type { Display, Source } from "../../state/fragment";
import { picturesInUse } from "../../state/pictures";
import type { Shown } from "../../state/session";
import { without } from "../../state/values";
import { subjectOf, type Workspace } from "../../state/workspace";
import { formatCount } from "../../views/numbers";
import { ContentsList } from "./ContentsList";
import { EmbedCode } from "./EmbedCode";

/** Browsers take far longer links, but editors and course sites often cut them. */
const LONGEST_TABLE = 32_000;
/** Past this, mail and chat programs may break a link. */
const SAFE_TABLE = 2_000;
/** No real table with more clustered cells than this packs into `LONGEST_TABLE`. */
const MOST_CELLS = 500_000;
const MOST_PICTURE_BYTES = 2_000_000;

interface Packed {
  /** Absent if the table is too large. */
  source?: Source;
  withoutPictures?: boolean;
}

/** Without the columns that only another figure would show. */
function displayOnScreen({ display, drawing }: Shown): Display {
  const own = without(display, "scatter" in drawing ? [] : ["colour", "axes"]);
  // A heatmap has strips by default, and a dendrogram only those that were chosen.
  if ("heatmap" in drawing) return own;
  return { ...own, strips: ("strips" in drawing && own.strips) || [] };
}

export function PackedEmbedCode({
  workspace,
  shown,
  title,
}: {
  workspace: Workspace;
  shown: Shown;
  title: string;
}) {
  const [subject, display] = [subjectOf(workspace), displayOnScreen(shown)];
  const { answer: contents, error } = useAnswer(
    "sharing.contents",
    { ...subject, display },
    { inputs: [shown] },
  );
  const [changed, setChanged] = useState<DisclosureValues>();
  const [packed, setPacked] = useState<Packed & { of: DisclosureValues }>();
  const [problem, setProblem] = useState("");
  const [address, setAddress] = useState("");
  const [writing, setWriting] = useState(false);
  const disclosure = changed ?? contents?.disclosure;
  const inUse = picturesInUse(shown.analysis, workspace.pictures);

  async function projectOf(disclosure: DisclosureValues, pictures: File[], signal?: AbortSignal) {
    const request = { ...subject, disclosure, names: workspace.names, pictures, display };
    return asFile(await engine.call("sharing.project", request, { signal }));
  }

  async function pack(disclosure: DisclosureValues, pictures: File[], signal: AbortSignal): Promise<Packed> {
    const { rows, receipt } = shown.analysis;
    if (rows.length * (receipt.features.length || rows.length) > MOST_CELLS) return {};
    const bytes = pictures.reduce((sum, { size }) => sum + size, 0);
    const source =
      bytes <= MOST_PICTURE_BYTES && (await packFile(await projectOf(disclosure, pictures, signal)));
    if (source && source.table.length <= LONGEST_TABLE) return { source };
    return pictures.length ? { ...(await pack(disclosure, [], signal)), withoutPictures: true } : {};
  }

  useEffect(() => {
    if (!disclosure) return;
    const stop = new AbortController();
    pack(disclosure, disclosure.row_names ? inUse : [], stop.signal).then(
      (made) => stop.signal.aborted || setPacked({ ...made, of: disclosure }),
      (error) => stop.signal.aborted || setProblem(error.message),
    );
    return () => stop.abort();
  }, [disclosure]);

  if (error || problem) {
    return (
      <p class="problem" role="alert">
        {error || problem}
      </p>
    );
  }
  if (!contents || !disclosure) return <p role="status">Packing the table…</p>;

  const save = (file: Promise<File>) => {
    setWriting(true);
    file.then(download, (error) => setProblem(error.message)).finally(() => setWriting(false));
  };
  // A link made for other contents must not be there to copy.
  const current = packed?.of === disclosure ? packed : undefined;
  const length = current?.source?.table?.length ?? 0;
  const source = current && (current.source ?? (address && { data: address }));
  return (
    <>
      <div class="notice stack embed-code-contents">
        <p>
          <b>The link and the snippets hold your data.</b> Anyone who has one can read what is listed here,
          and nothing else. Nothing is uploaded.
          {length > SAFE_TABLE &&
            ` The table takes ${formatCount(length)} characters, and some mail and chat programs cut so long a link.`}
          {current?.source && current.withoutPictures && <b> The pictures do not fit, and are left out.</b>}
        </p>
        <ContentsList
          contents={contents}
          fileName={workspace.data.file.name}
          pictures={inUse.length}
          disclosure={disclosure}
          onChange={setChanged}
        />
        <button type="button" disabled={writing} onClick={() => save(saveReport(workspace, disclosure))}>
          Save a report with these contents
        </button>
      </div>
      {!current && <p role="status">Packing the table…</p>}
      {current && !current.source && (
        <div class="notice stack embed-code-large">
          <span>
            <b>This table is too large to travel in a link.</b> This project file holds what is listed above.
            Send it to someone, or put it on the web and enter its address here.
          </span>
          <span class="row">
            <button type="button" disabled={writing} onClick={() => save(projectOf(disclosure, inUse))}>
              Download the project
            </button>
            <input
              type="url"
              aria-label="The project’s address"
              placeholder="https://example.org/table.covey"
              onChange={(event) => setAddress(event.currentTarget.value.trim())}
            />
            {/* Leaving the field is what applies it. */}
            <button type="button">Make the link</button>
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
