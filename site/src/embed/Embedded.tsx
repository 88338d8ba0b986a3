import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import { engine } from "../engine/client";
import { EngineNotice } from "../engine/EngineNotice";
import { FIGURES, isFigure } from "../lessons/catalogue";
import { LessonFigure } from "../lessons/LessonFigure";
import { formatFields, settingsOf } from "../lessons/settings";
import type { State } from "../lessons/useLesson";
import type { Analysis } from "../protocol/results";
import { EmbeddedResult } from "./EmbeddedResult";
import "./embed.css";

export type Fields = [name: string, value: string][];

export interface EmbeddedProps {
  /** As in a link's fragment. Give the component a new key when they change. */
  fields: Fields;
  /** A table that is at hand, in place of any that the fields name. */
  file?: File;
  /** True in someone else's page, where a frame of our own may get round what blocks the engine. */
  hosted?: boolean;
  onState?(state: State, error: string | null): void;
  onResult?(analysis: Analysis): void;
}

type Report = NonNullable<EmbeddedProps["onState"]>;

/** One figure or lesson with no chrome: what `embed.html`, `<covey-view>` and the dialog's preview show. */
export function Embedded({ fields, file, hosted, onState, onResult }: EmbeddedProps) {
  const [[state, error], setState] = useState<Parameters<Report>>(["loading", null]);
  const report: Report = (...now) => setState(now);
  const status = engine.status.value;
  const failure = status.state === "failed" ? status : null;
  useLayoutEffect(
    () => onState?.(failure ? "error" : state, failure?.message ?? error),
    [failure, state, error],
  );

  const given = Object.fromEntries(fields);
  const frame = `${siteUrl("embed.html")}#${formatFields(fields)}`;
  return (
    <div class={"lesson" in given ? "embedded" : "embedded filling"}>
      {hosted && failure?.cause === "blocked" ? (
        <div class="problem" role="alert">
          {failure.message} Use an iframe instead, which has a policy of its own:{" "}
          <code>{`<iframe src="${file ? siteUrl("embed.html#data=ADDRESS") : frame}"></iframe>`}</code>
        </div>
      ) : (
        <div class="embedded-engine">
          <EngineNotice />
        </div>
      )}
      {"lesson" in given ? (
        <EmbeddedLesson given={given} onState={report} />
      ) : (
        <EmbeddedResult fields={fields} file={file} onState={report} onResult={onResult} />
      )}
    </div>
  );
}

function EmbeddedLesson({ given, onState }: { given: Record<string, string>; onState: Report }) {
  const [settings, setSettings] = useState(() => settingsOf(given));
  const name = given.lesson || "kmeans";
  const unknown = `There is no lesson called “${name}”. The lessons are ${Object.keys(FIGURES).join(", ")}.`;
  useEffect(() => {
    if (!isFigure(name)) onState("error", unknown);
  }, []);
  if (isFigure(name))
    return <LessonFigure name={name} settings={settings} onChange={setSettings} onState={onState} />;
  return (
    <p class="problem" role="alert">
      {unknown}
    </p>
  );
}
