import { useEffect, useRef, useState } from "preact/hooks";
import { select } from "../../../state/selection";
import type { Shown } from "../../../state/session";
import { flagsOf } from "../../../views/clusters";
import { formatCount } from "../../../views/numbers";
import { useAnswer } from "../../useAnswer";

interface FindProps {
  shown: Shown;
  /** With the present hit first. */
  onMatches(points: Int32Array | null): void;
}

export function Find(props: FindProps) {
  const [text, setText] = useState("");
  const [steps, setSteps] = useState(0);
  const label = props.shown.analysis.texts ? "Find in the texts" : "Find a row";
  return (
    <div class="search">
      <span class="help" role="status">
        {text.trim() && <Hits {...props} text={text.trim()} steps={steps} />}
      </span>
      <input
        type="search"
        aria-label={label}
        placeholder={label}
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
function Hits({ shown: { subject, analysis }, onMatches, text, steps }: HitsProps) {
  const { answer, fresh } = useAnswer("rows.find", { ...subject, text }, { inputs: [text, analysis] });
  const [place, setPlace] = useState(0);
  const last = useRef<{ text: string; steps: number; points: Int32Array }>(undefined);
  const count = answer?.points.length ?? 0;

  useEffect(() => {
    if (!fresh || !answer) return;
    const [{ points }, before] = [answer, last.current];
    last.current = { text, steps, points };
    const isTyped = before?.text !== text;
    const moved = isTyped ? 0 : steps - before.steps;
    const isSame =
      !isTyped && before.points.length === count && points.every((each, at) => each === before.points[at]);
    if (isSame && !moved) return;
    const next = isSame && count ? (((place + moved) % count) + count) % count : 0;
    setPlace(next);
    onMatches(points.map((_, at) => points[(at + next) % count]));
    if (isTyped || moved)
      select(count ? flagsOf(moved ? [points[next]] : points, analysis.rows.length) : null);
  }, [answer, fresh, steps]);
  useEffect(() => () => onMatches(null), []);

  if (!answer) return null;
  const tally = count ? `${formatCount(place + 1)} of ${formatCount(count)}` : "None found";
  return (
    <>
      {count || !answer.note ? tally : "Left out"}{" "}
      {answer.note && <span class="find-note">{answer.note}</span>}
    </>
  );
}
