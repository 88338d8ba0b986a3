import { Board } from "../board/Board";
import { GrowingTree } from "../board/GrowingTree";
import { Action, Choice, PointsMenu, Sentence, Slider, usePlayer } from "../controls";
import { type FigureProps, formatPlaces, pendingPlaces, placesOf, within } from "../settings";

const SHAPES = { few: "A dozen points", bridge: "A bridge", lines: "Two lines" };
const LINKAGES = {
  single: "Single",
  complete: "Complete",
  average: "Average",
  weighted: "WPGMA",
  ward: "Ward",
};

export function Merges(figure: FigureProps<"trees">) {
  const { answer, settings, drawn, change } = figure;
  const { steps, names, opening_step } = answer;
  const last = steps.length - 1;
  const step = within(settings.step, opening_step, 0, last);
  const { colours, rulers, merged, sentence } = steps[within(drawn.step, opening_step, 0, last)];
  const pace = last > 20 ? 350 : 1100;
  const { play, interrupt } = usePlayer({ step, first: 0, last, pace, known: settings === drawn, change });
  const newPoints = pendingPlaces(settings.points, drawn.points);
  return (
    <>
      <div class="row actions">
        <Action primary off={step === last} onClick={() => interrupt({ step: step + 1 })}>
          Merge
        </Action>
        <Action off={!step} onClick={() => interrupt({ step: step - 1 })}>
          Back
        </Action>
        {play}
        <Slider label="Merges" value={step} min={0} max={last} onChange={(step) => interrupt({ step })} />
        <Choice label="Linkage" setting="linkage" options={LINKAGES} {...figure} change={interrupt} />
      </div>
      <div class="pair">
        <Board
          label="The points, coloured by cluster, with the distance that the last merge measured"
          points={newPoints ?? placesOf(answer.points)}
          {...(newPoints ? {} : { colours, names, rulers, outlined: merged })}
          painting={{
            most: answer.most_points,
            onPaint: (points) => interrupt({ points: formatPlaces(points) }),
          }}
        />
        <GrowingTree tree={answer.tree} colours={colours} names={names} markLast />
      </div>
      <div class="row foot">
        <Sentence done={last > 0 && step === last}>{sentence}</Sentence>
        <PointsMenu shapes={SHAPES} shape={answer.shape} settings={settings} change={interrupt} />
      </div>
    </>
  );
}
