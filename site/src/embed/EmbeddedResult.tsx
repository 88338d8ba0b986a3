import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import { ResultFigure } from "../panels/ResultFigure";
import type { Data } from "../protocol/common";
import { openLink } from "../sources/link";
import { type Display, formatFragment, type Link, parseLink } from "../state/fragment";
import { Session } from "../state/session";
import type { Selection } from "../views/view";
import type { EmbeddedProps } from "./Embedded";

const NO_TABLE =
  "There is no table to show. Name a sample, a lesson or a table’s address, or give the CSV itself.";

export function EmbeddedResult({ fields, file, onState, onResult }: Omit<EmbeddedProps, "hosted">) {
  const session = useMemo(() => new Session(), []);
  const [link, setLink] = useState<Link>(() => parseLink(fields));
  const [data, setData] = useState<Data | undefined>(file && { file });
  const [selection, setSelection] = useState<Selection>(null);
  const { source, recipe, display, names } = link;

  useEffect(() => {
    if (source.work)
      session.fail(
        "This link is to work stored in one browser, which an embed never opens. Use the workbench’s Embed button.",
      );
    else if (!file && !source.sample && !source.data && !source.table) session.fail(NO_TABLE);
    else if (data) session.show({ subject: { data, recipe }, display, sample: source.sample });
    else {
      session
        .attempt("Fetching the table", (signal) => openLink(link, signal))
        .then((subject) => {
          if (!subject) return;
          setLink({ ...link, recipe: subject.recipe });
          setData(subject.data);
        });
    }
    return () => session.cancel();
  }, [link, data]);

  const [shown, error, progress] = [session.shown.value, session.error.value, session.progress.value];
  const state = session.state.value;
  useLayoutEffect(() => {
    if (shown?.live) onResult?.(shown.analysis);
  }, [shown?.analysis]);
  useLayoutEffect(() => onState?.(state, error), [state, error]);

  function cut(height: number) {
    setSelection(null);
    // The names were given to the clusters of another cut.
    setLink({ ...link, names: [], recipe: { ...recipe, k: undefined, height } });
  }
  const drawing = shown?.drawing;
  const figureNotes =
    drawing?.kind === "scatter"
      ? drawing.scatter.notes
      : drawing?.kind === "heatmap"
        ? drawing.heatmap.notes
        : [];
  const notes = [...(shown?.analysis.notes ?? []), ...figureNotes];
  return (
    <>
      {error && (
        <p class="problem" role="alert">
          {error}
        </p>
      )}
      {shown && (
        <ResultFigure
          shown={shown}
          names={names}
          address={source.data}
          selection={selection}
          onSelect={setSelection}
          onCut={cut}
          onDisplay={(change: Display) => setLink({ ...link, display: { ...display, ...change } })}
        />
      )}
      <div class="embedded-foot">
        {notes.length > 0 && (
          <details>
            <summary>{notes.length === 1 ? "1 note" : `${notes.length} notes`} on this result</summary>
            <ul>
              {notes.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          </details>
        )}
        <span role="status">{progress && (shown?.live || !shown) && `${progress.stage}…`}</span>
        {shown && !file && (
          <a
            href={`${siteUrl("index.html")}#${formatFragment(absolute(link))}`}
            target="_blank"
            rel="noreferrer"
          >
            Open in Covey
          </a>
        )}
      </div>
    </>
  );
}

/** The workbench would read a relative address against its own page. */
export function absolute(link: Link): Link {
  const { data } = link.source;
  if (!data || !URL.canParse(data, document.baseURI) || /^(www\.|docs\.google)/.test(data)) return link;
  return { ...link, source: { data: new URL(data, document.baseURI).href } };
}
