import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { isSingleFile, siteUrl } from "../../engine/assets";
import { Embedded } from "../Embedded";
import type { Fields } from "../props";
import { folderOf, PublishedAddress } from "./PublishedAddress";
import { Snippet } from "./Snippet";
import { snippets } from "./snippets";

const UNPUBLISHED =
  isSingleFile || /^(localhost|.+\.localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);

/** It outlives the dialog, and each new link that is made in it. */
const published = signal("");

/** The snippets, beside a live preview that they follow. */
export function EmbedCode({ title, fields }: { title: string; fields: Fields }) {
  const typed = published.value;
  const [previewed, setPreviewed] = useState(fields);
  const site = folderOf(typed.trim()) ?? (!isSingleFile && siteUrl(""));
  const made = site && snippets(site, previewed, title);
  return (
    <div class="stack embed-code">
      <div class="stack">
        {UNPUBLISHED && <PublishedAddress typed={typed} onType={(text) => (published.value = text)} />}
        {made && (
          <>
            <Snippet title="Link" help="Opens in Covey" text={made.link} />
            <Snippet title="Iframe" help="For course sites, Quarto and slides" text={made.iframe} />
            <Snippet title="Element" help="For a page that you write yourself" text={made.element} />
            <p class="help">
              On another site, the Element needs Covey’s host to send a CORS header. Without one, it shows the
              iframe that it holds.
            </p>
          </>
        )}
      </div>
      <section class="field embed-code-preview" aria-label="Preview">
        <span>
          <b>Preview</b> <span class="help">The snippets follow what you change here</span>
        </span>
        <div class="framed">
          <Embedded fields={fields} onChange={setPreviewed} />
        </div>
      </section>
    </div>
  );
}
