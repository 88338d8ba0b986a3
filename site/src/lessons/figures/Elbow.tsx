import { Board } from "../board/Board";
import { Chart, Series } from "../board/Chart";
import { Choice, Sentence, Slider } from "../controls";
import { type FigureProps, placesOf, within } from "../settings";

const SHAPES = { four: "Four groups", uniform: "No groups" };

export function Elbow(figure: FigureProps<"elbow">) {
  const { answer, settings, change } = figure;
  const { splits } = answer;
  const k = within(settings.k, 3, 1, splits.length);
  const { labels, centroids } = splits[k - 1];
  const objectives = splits.map(({ objective }) => objective);
  return (
    <>
      <div class="row actions">
        <Slider label="Clusters, k" value={k} min={1} max={splits.length} onChange={(k) => change({ k })} />
        <Choice label="Points" setting="shape" options={SHAPES} {...figure} />
      </div>
      <div class="pair">
        <Board
          label={`The points in ${k} clusters`}
          points={placesOf(answer.points)}
          colours={labels}
          centroids={placesOf(centroids)}
        />
        <Chart
          label={`E for each k from 1: ${objectives.map(Math.round).join(", ")}`}
          x={{ title: "Clusters, k", domain: [1, splits.length] }}
          y={{ title: "The lowest E found", domain: [0, objectives[0]] }}
        >
          {(scales) => <Series {...scales} values={objectives} current={k - 1} />}
        </Chart>
      </div>
      <Sentence>{answer.sentences[k - 1]}</Sentence>
    </>
  );
}
