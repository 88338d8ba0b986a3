import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Shown } from "../../../state/answers";
import { select } from "../../../state/selection";
import { flagsOf } from "../../../views/clusters";
import { formatCount } from "../../../views/numbers";
import { useAnswer } from "../../useAnswer";

/** Each with the present hit first. */
export interface Matches {
  matches?: Int32Array;
  columnMatches?: string[];
}

interface FindProps {
  shown: Shown;
  onMatches(found: Matches): void;
}

export function Find(props: FindProps) {
  const [text, setText] = useState("");
  const [steps, setSteps] = useState(0);
  const { analysis, drawing } = props.shown;
  const label = analysis.texts
    ? "Find in the texts"
    : drawing.kind === "heatmap"
      ? "Find a row or column"
      : "Find a row";
  return (
    <div class="row search">
      <span class="help" role="status">
        {text.trim() && <Hits {...props} text={text.trim()} steps={steps} />}
      </span>
      <input
        type="search"
        aria-label={label}
        placeholder={analysis.texts ? "Find a word" : "Find by name"}
        title="Enter goes to the next, Shift and Enter to the one before"
        value={text}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          if (!value) select(null);
        }}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && setSteps(steps + (shiftKey ? -1 : 1))}
      />
    </div>
  );
}

interface HitsProps extends FindProps {
  text: string;
  steps: number;
}

/** Typing selects every hit, and Enter one at a time. A new result only marks them again. */
function Hits({ shown: { subject, analysis, drawing }, onMatches, text, steps }: HitsProps) {
  const request = { ...subject, text, columns: drawing.kind === "heatmap" };
  const { answer, fresh } = useAnswer("rows.find", request, { inputs: [text, analysis, request.columns] });
  const [place, setPlace] = useState(0);
  const last = useRef<{ text: string; steps: number; hits: string }>(undefined);
  const count = answer?.points.length || answer?.columns.length || 0;

  useLayoutEffect(() => {
    if (!fresh || !answer) return;
    const [{ points, columns }, before] = [answer, last.current];
    last.current = { text, steps, hits: `${points}${columns}` };
    const isTyped = before?.text !== text;
    const moved = isTyped ? 0 : steps - before.steps;
    const isSame = !isTyped && before.hits === last.current.hits;
    if (isSame && !moved) return;
    const next = isSame && count ? (((place + moved) % count) + count) % count : 0;
    setPlace(next);
    onMatches({
      matches: points.map((_, at) => points[(at + next) % count]),
      columnMatches: columns.map((_, at) => columns[(at + next) % count]),
    });
    if (isTyped || moved)
      select(points.length ? flagsOf(moved ? [points[next]] : points, analysis.rows.length) : null);
  }, [answer, fresh, steps]);
  useLayoutEffect(() => () => onMatches({}), []);

  if (!answer) return null;
  const tally = count ? `${formatCount(place + 1)} of ${formatCount(count)}` : "None found";
  return (
    <>
      {count || !answer.note ? tally : "Left out"}{" "}
      {answer.note && <span class="raised find-note">{answer.note}</span>}
    </>
  );
}
