// How a link reaches the workbench's table: by a sample's name, by an address, or by holding it.
import { useEffect, useState } from "preact/hooks";
import { engine } from "../../engine/client";
import { download } from "../../panels/download";
import { packFile } from "../../sources/link";
import { asFile } from "../../sources/pieces";
import { sampleById } from "../../sources/samples";
import { linkFields, type Source } from "../../state/fragment";
import type { Workspace } from "../../state/workspace";
import { formatCount } from "../../views/numbers";
import { Offer } from "./Offer";
import { absolute } from "./snippets";

/** Browsers take far longer links, but editors and course sites often cut them. */
const LONGEST_TABLE = 32_000;
/** Past this, mail and chat programs may break a link. */
const SAFE_TABLE = 2_000;
/** No real table packs from more than this to less than `LONGEST_TABLE`. */
const LARGEST_FILE = 2_000_000;

interface Packed {
  /** Absent if the table is too large. */
  source?: Source;
  withoutPictures?: boolean;
}

/** The table as it is now, edits and annotations included. Other sheets and overwritten cells stay behind. */
async function projectOf({ data, recipe, names, display, pictures }: Workspace, signal?: AbortSignal) {
  const request = { data, recipe, names, display, pictures, format: "covey" } as const;
  return asFile(await engine.call("exports.file", request, { signal }));
}

async function pack(workspace: Workspace, signal: AbortSignal): Promise<Packed> {
  const bytes = [workspace.data.file, ...workspace.pictures].reduce((sum, { size }) => sum + size, 0);
  const source = bytes <= LARGEST_FILE && (await packFile(await projectOf(workspace, signal)));
  if (source && source.table.length <= LONGEST_TABLE) return { source };
  if (!workspace.pictures.length) return {};
  return { ...(await pack({ ...workspace, pictures: [] }, signal)), withoutPictures: true };
}

export function TableOffer({ workspace }: { workspace: Workspace }) {
  const { sample, data } = workspace.source;
  const [packed, setPacked] = useState<Packed>();
  const [problem, setProblem] = useState("");
  const [address, setAddress] = useState("");
  useEffect(() => {
    if (sample || data) return;
    const stop = new AbortController();
    pack(workspace, stop.signal).then(setPacked, (error) => stop.signal.aborted || setProblem(error.message));
    return () => stop.abort();
  }, [workspace]);

  const title = `Clusters in ${sampleById(sample)?.title ?? workspace.data.file.name}`;
  const offer = (source: Source) => {
    const fields = linkFields({ ...workspace, source });
    return <Offer key={String(fields)} title={title} fields={fields} />;
  };
  if (sample) return offer({ sample });
  if (data) {
    return (
      <>
        <p class="notice">
          Each reader fetches the table from its address, so it must stay open to them, and later changes to
          it will show.
        </p>
        {offer({ data: absolute(data) })}
      </>
    );
  }
  if (problem) {
    return (
      <p class="problem" role="alert">
        {problem}
      </p>
    );
  }
  if (!packed) return <p role="status">Packing the table…</p>;
  if (packed.source) {
    const length = packed.source.table?.length ?? 0;
    return (
      <>
        <p class="notice">
          <b>The link and the snippets hold your data.</b> Anyone who has one can read the whole table as it
          is now, even the rows and columns that were not clustered. Nothing is uploaded.
          {length > SAFE_TABLE &&
            ` The table takes ${formatCount(length)} characters, and some mail and chat programs cut so long a link.`}
          {packed.withoutPictures && <b> The pictures do not fit, and are left out.</b>}
        </p>
        {offer(packed.source)}
      </>
    );
  }
  return (
    <>
      <div class="notice field offer-large">
        <span>
          <b>This table is too large to travel in a link.</b> Its project file holds all that you see, edits
          included. Send that file to someone, or put it on the web and enter its address here.
        </span>
        <span class="row">
          <button
            type="button"
            onClick={() => projectOf(workspace).then(download, (error) => setProblem(error.message))}
          >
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
      {address && offer({ data: address })}
    </>
  );
}
