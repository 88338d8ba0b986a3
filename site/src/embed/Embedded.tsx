import { useLayoutEffect, useState } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import { engine } from "../engine/client";
import { EngineNotice } from "../engine/EngineNotice";
import type { State } from "../lessons/useLesson";
import { Problem } from "../panels/controls";
import { EmbeddedLesson } from "./EmbeddedLesson";
import { EmbeddedResult } from "./EmbeddedResult";
import type { EmbeddedProps } from "./props";
import { snippets } from "./share/snippets";
import "./embed.css";

/** One figure or lesson with no chrome: what `embed.html`, `<covey-view>` and the dialog's preview show. */
export function Embedded({ hosted, onState, ...rest }: EmbeddedProps) {
  const [[state, error], setState] = useState<[State, string | null]>(["loading", null]);
  const status = engine.status.value;
  const failure = status.state === "failed" ? status : null;
  useLayoutEffect(() => {
    onState?.(failure ? "error" : state, failure?.message ?? error);
  }, [failure, state, error]);

  const isLesson = rest.fields.some(([name]) => name === "lesson");
  const Body = isLesson ? EmbeddedLesson : EmbeddedResult;
  return (
    <div class={isLesson ? "embedded" : "embedded filling"}>
      {hosted && failure?.cause === "blocked" ? (
        <Problem text={`${failure.message} Use an iframe instead, which has a policy of its own:`}>
          <textarea readOnly aria-label="Iframe" value={snippets(siteUrl(""), rest.fields, "Covey").iframe} />
        </Problem>
      ) : (
        <EngineNotice />
      )}
      <Body {...rest} onState={(...now) => setState(now)} />
    </div>
  );
}
