import { Board, Pane } from "../board/Board";
import { Action, Sentence, Slider, usePlayer } from "../controls";
import { another, type FigureProps, placesOf, within } from "../settings";

const TITLES = ["An unlucky start", "A lucky start"];

export function Starts({ answer, settings, drawn, change }: FigureProps<"starts">) {
  const last = Math.max(...answer.runs.map((frames) => frames.length - 1));
  const step = within(settings.step, last, 0, last);
  const { play, interrupt } = usePlayer({
    step,
    first: 0,
    last,
    pace: 800,
    known: settings === drawn,
    change,
  });
  const points = placesOf(answer.points);
  return (
    <>
      <div class="row actions">
        {play}
        <Slider label="Step" value={step} min={0} max={last} onChange={(step) => interrupt({ step })} />
        <Action onClick={() => interrupt({ attempt: another(settings.attempt), step: null })}>
          Another pair
        </Action>
      </div>
      <div class="pair">
        {answer.runs.map((frames, run) => {
          const past = frames.slice(0, within(drawn.step, last, 0, last) + 1);
          const { kind, objective, labels, changed, centroids } = past[past.length - 1];
          const title = `${TITLES[run]}${kind === "converged" ? ", converged" : ""}`;
          return (
            <Pane key={run} title={title} objective={objective}>
              <Board
                label={`${title}: the points and five centroids`}
                points={points}
                colours={labels}
                ringed={changed}
                centroids={placesOf(centroids)}
                trails={past.map((frame) => placesOf(frame.centroids))}
              />
            </Pane>
          );
        })}
      </div>
      <Sentence>{answer.sentence}</Sentence>
    </>
  );
}
