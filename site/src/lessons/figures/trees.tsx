// The figures of the second lesson, but for its worked examples.
import { Button } from "../../panels/controls";
import { type Point, pointsOf } from "../../views/parts/geometry";
import { Board } from "../board/Board";
import { GrowingTree } from "../board/charts";
import { Choice, NewPoints, PointsMenu, Sentence, Slider, useSteps } from "../controls";
import { type FigureProps, formatPlaces, pendingPlaces, within } from "../settings";
import { WORKED_LINKAGES } from "./worked";

const SHAPES = { few: "A dozen points", bridge: "A bridge", lines: "Two lines" };
const NOISE_SHAPES = { noise: "Pure noise", groups: "Real groups" };
const LINKAGES = { ...WORKED_LINKAGES, ward: "Ward" };

export function Merges(figure: FigureProps<"trees">) {
  const { answer, settings, drawn } = figure;
  const { steps, names, opening_step: opening } = answer;
  const last = steps.length - 1;
  const pace = last > 20 ? 350 : 1100;
  const { step, shown, play, back, interrupt } = useSteps(figure, { opening, first: 0, last, pace });
  const { colours, rulers, merged, sentence } = steps[shown];
  const newPoints = pendingPlaces(settings.points, drawn.points);
  const onPaint = (points: Point[]) => interrupt({ points: formatPlaces(points) });
  const merge = () => interrupt({ step: step + 1 });
  return (
    <>
      <div class="row actions">
        <Button
          label="Merge"
          class={step < last ? "primary" : undefined}
          off={step === last}
          onClick={merge}
        />
        {back}
        {play}
        <Slider label="Merges" value={step} min={0} max={last} onChange={(step) => interrupt({ step })} />
        <Choice label="Linkage" setting="linkage" options={LINKAGES} {...figure} change={interrupt} />
      </div>
      <div class="pair">
        <Board
          label="The points, coloured by cluster, with the distance that the last merge measured"
          points={newPoints ?? pointsOf(answer.points)}
          {...(newPoints ? {} : { colours, names, rulers, outlined: merged })}
          painting={{ most: answer.most_points, onPaint }}
        />
        <GrowingTree linkage={answer.tree} colours={colours} names={names} markLast />
      </div>
      <div class="row foot">
        <Sentence done={last > 0 && step === last}>{sentence}</Sentence>
        <PointsMenu shapes={SHAPES} shape={answer.shape} settings={settings} change={interrupt} />
      </div>
    </>
  );
}

export function Noise(figure: FigureProps<"noise">) {
  const { answer, settings, change } = figure;
  const { verdict, colours, most_k } = answer;
  const k = within(settings.k, answer.k, 2, most_k);
  const numbers = { places: pointsOf(answer.centres), colours: answer.cluster_colours };
  const checking = settings.check === "true";
  return (
    <>
      <div class="row actions">
        <Slider label="Clusters, k" value={k} min={2} max={most_k} onChange={(k) => change({ k })} />
        <Choice label="Points" setting="shape" options={NOISE_SHAPES} {...figure} />
        <NewPoints {...figure} />
      </div>
      <div class="pair">
        <Board
          label={`The points in ${answer.k} clusters`}
          points={pointsOf(answer.points)}
          colours={colours}
          numbers={numbers}
        />
        <GrowingTree linkage={answer.tree} colours={colours} cut={answer.cut_height} />
      </div>
      <div class="row foot">
        <Sentence done={!!verdict}>
          {verdict && (
            <span class="lesson-verdict" data-structure={verdict.structure}>
              <strong>{verdict.headline}</strong> {verdict.sentences.join(" ")}
            </span>
          )}
          {!verdict && `${answer.sentence}${checking ? " Checking them…" : ""}`}
        </Sentence>
        {checking ? (
          <Button label="Hide the verdict" onClick={() => change({ check: null })} />
        ) : (
          <Button label="Are they real?" class="primary" onClick={() => change({ check: "true" })} />
        )}
      </div>
    </>
  );
}
