import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import type { CallOptions } from "../engine/client";
import { PreviewFigure } from "../panels/PreviewFigure";
import { ResultFigure } from "../panels/ResultFigure";
import { openLink } from "../sources/link";
import { unpackProject } from "../sources/project";
import { pinned } from "../state/auto";
import { formatFragment, type Link, linkFields, parseLink } from "../state/fragment";
import { describeSpareNames, namingOf, withLinkedNames } from "../state/names";
import { Session } from "../state/session";
import { same } from "../state/values";
import { newWorkspace, type Workspace, withRecipe } from "../state/workspace";
import type { Selection } from "../views/view";
import { ExternalLink } from "./ExternalLink";
import type { EmbeddedProps } from "./props";

const NO_TABLE =
  "There is no table to show. Name a sample, a lesson or a table’s address, or give the CSV itself.";

const STORED =
  "This link is to work stored in one browser, which an embed never opens. Use the workbench’s Embed button.";

async function open(link: Link, options: CallOptions): Promise<Workspace> {
  const { source } = link;
  if (source.work) throw new Error(STORED);
  if (!source.sample && !source.data && !source.table) throw new Error(NO_TABLE);
  const { data, recipe } = await openLink(link, options.signal);
  return withLinkedNames(await unpackProject(newWorkspace(data, { ...link, recipe }), options));
}

export function EmbeddedResult({ fields, onState, onResult, onChange }: EmbeddedProps) {
  const session = useMemo(() => new Session(), []);
  const [workspace, setWorkspace] = useState<Workspace>();
  const [selection, setSelection] = useState<Selection>(null);

  useEffect(() => {
    if (workspace) {
      const { data, recipe, display, source } = workspace;
      const sample = source.data || source.table ? undefined : source.sample;
      session.show({ subject: { data, recipe }, display, sample, naming: workspace });
    } else
      session.attempt("Fetching the table", (options) => open(parseLink(fields), options)).then(setWorkspace);
    return () => session.cancel();
  }, [workspace]);

  const [shown, error, progress] = [session.shown.value, session.error.value, session.progress.value];
  const state = session.state.value;
  useLayoutEffect(() => {
    if (shown?.live) onResult?.(shown.analysis);
  }, [shown?.analysis]);
  useLayoutEffect(() => onState?.(state, error), [state, error]);

  // The names as they were placed, once the figure has caught up with the reader's last change.
  const isCurrent = shown?.live && same(shown.subject.recipe, workspace?.recipe);
  const current = workspace && { ...workspace, ...(isCurrent && namingOf(shown.naming)) };
  const [changed, setChanged] = useState(false);
  const link = current && linkFields(current);
  useLayoutEffect(() => {
    if (changed && link) onChange?.(link);
  }, [String(link)]);

  function change(next: Workspace) {
    setWorkspace(next);
    setChanged(true);
  }
  const spares = shown?.live ? shown.naming.spare_names : [];
  const { auto, notes: assumed = [] } = shown?.analysis ?? {};
  const notes = [...(auto ? [auto.sentence] : []), ...assumed, ...(shown?.drawing.notes ?? [])];
  return (
    <>
      {error && (
        <p class="problem" role="alert">
          {error}{" "}
          {!shown && error !== NO_TABLE && (
            // The remedies are the workbench's controls, which an embed lacks.
            <ExternalLink href={`${siteUrl("index.html")}#${formatFragment(parseLink(fields))}`}>
              Open in Covey
            </ExternalLink>
          )}
        </p>
      )}
      {session.preview.value && <PreviewFigure preview={session.preview.value} />}
      {shown && current && (
        <ResultFigure
          shown={shown}
          names={shown.naming.names}
          files={current.pictures}
          address={current.source.data}
          selection={selection}
          onSelect={setSelection}
          onCut={(height) => {
            setSelection(null);
            change(withRecipe(current, pinned(shown.analysis, { height })));
          }}
          onDisplay={(display) => change({ ...current, display: { ...current.display, ...display } })}
        />
      )}
      <div class="embedded-foot">
        {spares.length > 0 && <span role="status">{describeSpareNames(spares)}</span>}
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
        {shown && current && (
          <ExternalLink href={`${siteUrl("index.html")}#${formatFragment(current)}`}>
            Open in Covey
          </ExternalLink>
        )}
      </div>
    </>
  );
}
