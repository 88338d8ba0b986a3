import { useState } from "preact/hooks";
import { isSingleFile, siteUrl } from "../../engine/assets";
import { Embedded } from "../Embedded";
import type { Fields } from "../props";
import { Snippet } from "./Snippet";
import { snippets } from "./snippets";

const UNPUBLISHED =
  isSingleFile || /^(localhost|.+\.localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);

/** The site's folder, from its address or that of one of its pages, with or without https://. */
function folderOf(typed: string): string | undefined {
  const address = /^https?:\/\//i.test(typed) ? typed : `https://${typed}`;
  if (!typed || !URL.canParse(address)) return;
  const { origin, pathname } = new URL(address);
  return origin + pathname.replace(/(\/\w+\.html)?\/?$/, "/");
}

/** The snippets, beside a live preview that they follow. */
export function EmbedCode({ title, fields }: { title: string; fields: Fields }) {
  const [typed, setTyped] = useState("");
  const [previewed, setPreviewed] = useState(fields);
  const site = folderOf(typed.trim()) ?? (!isSingleFile && siteUrl(""));
  const made = site && snippets(site, previewed, title);
  return (
    <div class="embed-code">
      <div class="embed-code-snippets">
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
            <Snippet title="Link" help="Opens in Covey" text={made.link} />
            <Snippet title="Iframe" help="For course sites, Quarto and slides" text={made.iframe} />
            <Snippet title="Element" help="For a page that you write yourself" text={made.element} />
          </>
        )}
      </div>
      <section class="embed-code-preview" aria-label="Preview">
        <span>
          <b>Preview</b> <span class="help">The snippets follow what you change here</span>
        </span>
        <div>
          <Embedded fields={fields} onChange={setPreviewed} />
        </div>
      </section>
    </div>
  );
}
