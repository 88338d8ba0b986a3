import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import type { CallOptions } from "../engine/client";
import { Problem } from "../panels/controls";
import { PreviewFigure } from "../panels/PreviewFigure";
import { ResultFigure } from "../panels/ResultFigure";
import { openLink } from "../sources/link";
import { unpackProject } from "../sources/project";
import { pinned } from "../state/auto";
import { formatFragment, type Link, linkFields, parseLink } from "../state/fragment";
import { describeSpareNames, withLinkedNames } from "../state/names";
import { Session } from "../state/session";
import { newWorkspace, revised, type Workspace, withDisplay } from "../state/workspace";
import type { Selection } from "../views/view";
import { ExternalLink } from "./ExternalLink";
import type { EmbeddedProps } from "./props";

const NO_TABLE =
  "There is no table to show. Name a sample, a lesson or a table’s address, or give the CSV itself.";

const STORED =
  "This link is to work stored in one browser, which an embed never opens. In the workbench, use “Link or embed”.";

async function open(link: Link, options: CallOptions): Promise<Workspace> {
  const { source } = link;
  if (source.work) throw new Error(STORED);
  if (!source.sample && !source.data && !source.table) throw new Error(NO_TABLE);
  const { data, recipe } = await openLink(link, options.signal);
  return withLinkedNames(await unpackProject(newWorkspace(data, { ...link, recipe }), options));
}

const OpenInCovey = ({ link }: { link: Link }) => (
  <ExternalLink href={`${siteUrl("index.html")}#${formatFragment(link)}`}>Open in Covey</ExternalLink>
);

export function EmbeddedResult({ fields, onState, onResult, onChange }: EmbeddedProps) {
  const session = useMemo(() => new Session(), []);
  const [selection, setSelection] = useState<Selection>(null);

  useEffect(() => {
    const load = async (options: CallOptions) => ({ work: await open(parseLink(fields), options) });
    session.dispatch({ type: "open", load, arrival: "address" });
    return () => session.stop();
  }, []);

  const [shown, error, progress] = [session.shown.value, session.error.value, session.progress.value];
  const state = session.state.value;
  useLayoutEffect(() => {
    if (shown?.live) onResult?.(shown.analysis);
  }, [shown?.analysis]);
  useLayoutEffect(() => onState?.(state, error), [state, error]);

  const { work: current, steps, notice } = session.page.value;
  const link = current && !current.pending && linkFields(current);
  useLayoutEffect(() => {
    if (steps && link) onChange?.(link);
  }, [String(link)]);

  const change = (work: Workspace) => session.dispatch({ type: "change", work });
  const spares = shown?.live ? shown.naming.spare_names : [];
  const { auto_sentence, notes: assumed = [] } = shown?.analysis ?? {};
  const notes = [
    ...(auto_sentence ? [auto_sentence] : []),
    ...assumed,
    ...(shown?.drawing.answer.notes ?? []),
  ];
  return (
    <>
      <Problem text={error}>
        {/* The remedies are the workbench's controls, which an embed lacks. */}
        {!shown && error !== NO_TABLE && <OpenInCovey link={parseLink(fields)} />}
      </Problem>
      {session.preview.value && <PreviewFigure preview={session.preview.value} />}
      {shown && current && (
        <ResultFigure
          shown={shown}
          names={shown.naming.names}
          of={current}
          selection={selection}
          onSelect={setSelection}
          onCut={(height) => {
            setSelection(null);
            change(revised(current, pinned(shown.analysis, { height })));
          }}
          onDisplay={(display) => change(withDisplay(current, display))}
        />
      )}
      <div class="embedded-foot">
        {notice?.kind === "dropped" && <span role="status">{notice.text}</span>}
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
        {shown && current && <OpenInCovey link={current} />}
      </div>
    </>
  );
}
