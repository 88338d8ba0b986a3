import { Board } from "../board/Board";
import { Chart, Series } from "../board/Chart";
import { Choice, Sentence, Slider } from "../controls";
import { type FigureProps, placesOf, within } from "../settings";

const SHAPES = { moons: "Moons", uneven: "Tight and loose", noise: "No groups" };

export function Density(figure: FigureProps<"density">) {
  const { answer, settings, change } = figure;
  const { levels } = answer;
  const step = within(settings.step, answer.opening_step, 0, levels.length - 1);
  const { reach, colours, count, sentence } = levels[step];
  const counts = levels.map((level) => level.count);
  return (
    <>
      <div class="row actions">
        <Slider
          label="Reach"
          value={step}
          text={reach.toFixed(1)}
          min={0}
          max={levels.length - 1}
          onChange={(step) => change({ step })}
        />
        <Choice label="Points" setting="shape" options={SHAPES} {...figure} also={{ step: null }} />
      </div>
      <div class="pair">
        <Board
          label={`The points in ${count} clusters, with noise in grey`}
          points={placesOf(answer.points)}
          colours={colours}
          halo={reach / 2}
        />
        <Chart
          label={`Clusters at each reach, from the shortest: ${counts.join(", ")}`}
          x={{ title: "Reach", domain: [0, levels[levels.length - 1].reach], fractional: true }}
          y={{ title: "Clusters", domain: [0, Math.max(5, ...counts)] }}
        >
          {(scales) => (
            <Series {...scales} at={levels.map((level) => level.reach)} values={counts} current={step} />
          )}
        </Chart>
      </div>
      <Sentence>{sentence}</Sentence>
    </>
  );
}
