// The figures of the third lesson.
import { pointsOf } from "../../views/parts/geometry";
import { Board, Pane } from "../board/Board";
import { Curve } from "../board/charts";
import { Choice, NewPoints, Sentence, Slider } from "../controls";
import { type FigureProps, within } from "../settings";

const DENSE_SHAPES = { moons: "Moons", uneven: "Tight and loose", noise: "No groups" };
const AUTO_SHAPES = { uneven: "Tight and loose", moons: "Moons", four: "Round", noise: "No groups" };

export function Density(figure: FigureProps<"density">) {
  const { answer, settings, change } = figure;
  const { levels } = answer;
  const last = levels.length - 1;
  const step = within(settings.step, answer.opening_step, 0, last);
  const { reach, colours, count, sentence } = levels[step];
  const counts = levels.map((level) => level.count);
  const label = `The points in ${count} clusters, with noise in grey`;
  return (
    <>
      <div class="row actions">
        <Slider
          label="Reach"
          value={step}
          text={reach.toFixed(1)}
          min={0}
          max={last}
          onChange={(step) => change({ step })}
        />
        <Choice label="Points" setting="shape" options={DENSE_SHAPES} {...figure} also={{ step: null }} />
      </div>
      <div class="pair">
        <Board label={label} points={pointsOf(answer.points)} colours={colours} halo={reach / 2} />
        <Curve
          label={`Clusters at each reach, from the shortest: ${counts.join(", ")}`}
          x={{ title: "Reach", domain: [0, levels[last].reach] }}
          y={{ title: "Clusters", domain: [0, Math.max(5, ...counts)] }}
          values={counts}
          places={levels.map((level) => level.reach)}
          current={step}
        />
      </div>
      <Sentence>{sentence}</Sentence>
    </>
  );
}

export function Auto(figure: FigureProps<"auto">) {
  const { points, candidates, sentence } = figure.answer;
  const panes = candidates.map(({ title, labels, parted }) => {
    const label = `${title}: its borders part ${parted.length / 5} pairs of near neighbours`;
    return <Pane title={title} label={label} points={pointsOf(points)} colours={labels} rulers={parted} />;
  });
  return (
    <>
      <div class="row actions">
        <Choice label="Points" setting="shape" options={AUTO_SHAPES} {...figure} />
        <NewPoints {...figure} />
      </div>
      <div class="pair trio">{panes}</div>
      <Sentence>{sentence}</Sentence>
    </>
  );
}
