import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import { ResultFigure } from "../panels/ResultFigure";
import { openLink } from "../sources/link";
import { unpackProject } from "../sources/project";
import { formatFragment, type Link, linkFields, parseLink } from "../state/fragment";
import { Session } from "../state/session";
import { newWorkspace, type Workspace, withRecipe } from "../state/workspace";
import type { Selection } from "../views/view";
import { Outward } from "./Outward";
import type { EmbeddedProps } from "./props";

const NO_TABLE =
  "There is no table to show. Name a sample, a lesson or a table’s address, or give the CSV itself.";

const STORED =
  "This link is to work stored in one browser, which an embed never opens. Use the workbench’s Embed button.";

async function open(link: Link, signal: AbortSignal): Promise<Workspace> {
  const { source } = link;
  if (source.work) throw new Error(STORED);
  if (!source.sample && !source.data && !source.table) throw new Error(NO_TABLE);
  const { data, recipe } = await openLink(link, signal);
  return unpackProject(newWorkspace(data, { ...link, recipe }), signal);
}

export function EmbeddedResult({ fields, onState, onResult, onChange }: EmbeddedProps) {
  const session = useMemo(() => new Session(), []);
  const [workspace, setWorkspace] = useState<Workspace>();
  const [selection, setSelection] = useState<Selection>(null);

  useEffect(() => {
    if (workspace) {
      const { data, recipe, display, source } = workspace;
      const sample = source.data || source.table ? undefined : source.sample;
      session.show({ subject: { data, recipe }, display, sample });
    } else
      session.attempt("Fetching the table", (signal) => open(parseLink(fields), signal)).then(setWorkspace);
    return () => session.cancel();
  }, [workspace]);

  const [shown, error, progress] = [session.shown.value, session.error.value, session.progress.value];
  const state = session.state.value;
  useLayoutEffect(() => {
    if (shown?.live) onResult?.(shown.analysis);
  }, [shown?.analysis]);
  useLayoutEffect(() => onState?.(state, error), [state, error]);

  function change(next: Workspace) {
    setWorkspace(next);
    onChange?.(linkFields(next));
  }
  const notes = [...(shown?.analysis.notes ?? []), ...(shown?.drawing.notes ?? [])];
  return (
    <>
      {error && (
        <p class="problem" role="alert">
          {error}
        </p>
      )}
      {shown && workspace && (
        <ResultFigure
          shown={shown}
          names={workspace.names}
          files={workspace.pictures}
          address={workspace.source.data}
          selection={selection}
          onSelect={setSelection}
          onCut={(height) => {
            setSelection(null);
            change(withRecipe(workspace, { height }));
          }}
          onDisplay={(display) => change({ ...workspace, display: { ...workspace.display, ...display } })}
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
        {shown && workspace && (
          <Outward href={`${siteUrl("index.html")}#${formatFragment(workspace)}`}>Open in Covey</Outward>
        )}
      </div>
    </>
  );
}
