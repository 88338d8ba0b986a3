import { useEffect, useState } from "preact/hooks";
import { isSingleFile, siteUrl } from "../engine/assets";
import { addressFields } from "../lessons/address";
import { FIGURES, type FigureName } from "../lessons/catalogue";
import type { Settings } from "../lessons/settings";
import { Dialog } from "../panels/Dialog";
import { packFile } from "../sources/link";
import { type Link, linkFields, type Source } from "../state/fragment";
import { Embedded, type Fields } from "./Embedded";
import { absolute } from "./EmbeddedResult";
import { Snippet } from "./Snippet";
import { snippets } from "./snippets";
import "./dialog.css";

/** `file` is the table as it is now. It is used unless the link names a sample or an address. */
export type EmbedTarget = { link: Link; file: File } | { lesson: FigureName; settings: Settings };

/** Browsers take far longer links, but editors and course sites often cut them. */
const LONGEST_TABLE = 32_000;
/** No real table packs from more than this to less than that. */
const LARGEST_FILE = 2_000_000;
const UNPUBLISHED =
  isSingleFile || /^(localhost|.+\.localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);

export function EmbedDialog({ target, onClose }: { target: EmbedTarget; onClose(): void }) {
  return (
    <Dialog title="Share or embed" wide onClose={onClose}>
      {"lesson" in target ? (
        <Offer
          title={FIGURES[target.lesson].title}
          fields={addressFields({ figure: target.lesson, settings: { [target.lesson]: target.settings } })}
        />
      ) : (
        <ResultOffer {...target} />
      )}
    </Dialog>
  );
}

function ResultOffer({ link, file }: { link: Link; file: File }) {
  const { sample, data } = absolute(link).source;
  const [packed, setPacked] = useState<Source | "too large">();
  const [address, setAddress] = useState("");
  useEffect(() => {
    if (sample || data) return;
    if (file.size > LARGEST_FILE) return setPacked("too large");
    packFile(file).then((source) =>
      setPacked((source.table?.length ?? 0) > LONGEST_TABLE ? "too large" : source),
    );
  }, [file]);

  const offer = (source: Source, preview?: File) => (
    <Offer title={`Clusters in ${file.name}`} fields={linkFields({ ...link, source })} file={preview} />
  );
  if (sample) return offer({ sample });
  if (data) {
    return (
      <>
        <p class="notice">
          Each reader fetches the table from its address, so it must stay open to them, and later changes to
          it will show.
        </p>
        {offer({ data }, file)}
      </>
    );
  }
  if (!packed) return <p role="status">Packing the table…</p>;
  if (packed !== "too large") {
    return (
      <>
        <p class="notice">
          <b>The link and the snippets hold your data.</b> Anyone who has one can read all of {file.name},
          even the parts that were not clustered. Nothing is uploaded.
        </p>
        {offer(packed)}
      </>
    );
  }
  return (
    <>
      <label class="notice field">
        <span>
          <b>This table is too large to travel in a link.</b> Publish the file on the web and enter its
          address here. To share it privately, download a project or a report instead.
        </span>
        <input
          type="url"
          placeholder="https://example.org/table.csv"
          value={address}
          onInput={(event) => setAddress(event.currentTarget.value)}
        />
      </label>
      {address.trim() && offer({ data: address.trim() }, file)}
    </>
  );
}

function Offer({ title, fields, file }: { title: string; fields: Fields; file?: File }) {
  const [typed, setTyped] = useState("");
  const published =
    /^https?:\/\/\S+$/.test(typed.trim()) && typed.trim().replace(/(\/\w+\.html)?\/?(#.*)?$/, "/");
  const site = published || (!isSingleFile && siteUrl(""));
  const made = site && snippets(site, fields, title);
  return (
    <div class="offer">
      <div class="offer-snippets">
        {UNPUBLISHED && (
          <label class="notice field">
            <span>
              {isSingleFile ? (
                <b>This copy of Covey is a file, which nobody else can link to.</b>
              ) : (
                <b>Covey is running on this computer, so its links work only here.</b>
              )}{" "}
              Put the output of <code>covey export</code> on any web host, and enter its address:
            </span>
            <input
              type="url"
              placeholder="https://example.org/covey/"
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          </label>
        )}
        {made && (
          <>
            <Snippet title="Link" help="Opens in Covey, as it is now" text={made.link} />
            <Snippet title="Iframe" help="For course sites, Quarto and slides" text={made.iframe} />
            <Snippet title="Element" help="For a page that you write yourself" text={made.element} />
          </>
        )}
      </div>
      <section class="offer-preview" aria-label="Preview">
        <b>Preview</b>
        <div>
          <Embedded fields={fields} file={file} />
        </div>
      </section>
    </div>
  );
}
