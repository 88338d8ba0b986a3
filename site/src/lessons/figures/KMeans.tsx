import { Board } from "../board/Board";
import { ObjectiveChart } from "../board/ObjectiveChart";
import { Action, Choice, PointsMenu, Sentence, Slider, usePlayer } from "../controls";
import {
  another,
  type FigureProps,
  formatPlaces,
  type Place,
  pendingPlaces,
  placesOf,
  within,
} from "../settings";

const SHAPES = {
  uniform: "Uniform",
  three: "Three groups",
  five: "Five groups",
  rings: "Rings",
  stripes: "Stripes",
  unequal: "Large and small",
};
const STARTS = { random: "Random", "k-means++": "k-means++", hand: "By hand" };

export function KMeans(figure: FigureProps<"kmeans">) {
  const { answer, settings, drawn, change } = figure;
  const { frames } = answer;
  const last = frames.length - 1;
  const step = within(settings.step, 0, 0, last);
  const shownStep = within(drawn.step, 0, 0, last);
  const frame = frames[shownStep];
  const known = settings === drawn;
  const { play, interrupt } = usePlayer({ step, first: 1, last, pace: 1000, known, change });

  const newPoints = pendingPlaces(settings.points, drawn.points);
  const newCentroids = step ? pendingPlaces(settings.centroids, drawn.centroids) : undefined;
  const points = newPoints ?? placesOf(answer.points);
  const centroids = newCentroids ?? placesOf(frame.centroids);
  const k = within(settings.k, answer.k, 1, answer.most_k || answer.k);
  const restart = { centroids: null, step: Math.min(step, 1) };
  const from = (places: readonly Place[]) => ({ centroids: formatPlaces(places), k: places.length, step: 1 });
  const next = (kind: "assign" | "update") => {
    const due = step > 0 && step < last && (step % 2 ? "assign" : "update") === kind;
    function onClick({ currentTarget, detail }: MouseEvent) {
      interrupt({ step: step + 1 });
      // The focus follows the step that is due, so that one key goes through a whole run.
      const other = (currentTarget as Element)[
        kind === "assign" ? "nextElementSibling" : "previousElementSibling"
      ];
      if (!detail && step + 1 < last) (other as HTMLElement).focus();
    }
    return { off: !due, primary: true, onClick };
  };
  // The first press shows the start that is already worked out; each further press draws another.
  const initialize = () =>
    interrupt(step ? { step: 1, centroids: null, attempt: another(settings.attempt) } : { step: 1 });
  const paint = (painted: readonly Place[]) =>
    interrupt({
      points: formatPlaces(painted),
      ...(step && painted.length && centroids.length ? from(centroids) : { centroids: null, step: null }),
    });

  return (
    <div class="stepper">
      <div class="row actions">
        <Action off={!last} primary={!step} onClick={initialize}>
          Initialize
        </Action>
        <Action {...next("assign")}>Assign</Action>
        <Action {...next("update")}>Update</Action>
        <span class="row transport">
          <Action off={!step} onClick={() => interrupt({ step: step - 1 })}>
            Back
          </Action>
          {play}
        </span>
      </div>
      <Board
        label={`${points.length} points, and ${centroids.length} centroids with their Voronoi cells`}
        points={points}
        {...(newPoints || newCentroids ? {} : { colours: frame.labels, ringed: frame.changed })}
        centroids={centroids}
        spokes
        trails={known ? frames.slice(1, shownStep + 1).map((past) => placesOf(past.centroids)) : []}
        painting={{ most: answer.most_points, onPaint: paint }}
        onCentroids={(places) => interrupt(from(places))}
      />
      <Sentence done={frame.kind === "converged"}>{frame.sentence}</Sentence>
      <div class="side">
        <Slider
          label="Clusters, k"
          value={k}
          min={1}
          max={answer.most_k || k}
          fine
          onChange={(k) => interrupt({ k, ...restart })}
        />
        <div class="field">
          <span>Start from</span>
          <Choice
            label="Start from"
            setting="start"
            options={STARTS}
            {...figure}
            change={interrupt}
            also={{ centroids: null, step: 1 }}
          />
        </div>
        <div class="field">
          <span>
            Points <span class="aside">seed {settings.seed ?? 0}</span>
          </span>
          <PointsMenu shapes={SHAPES} shape={answer.shape} settings={settings} change={interrupt} />
        </div>
        <ObjectiveChart frames={frames.slice(2)} shown={shownStep - 1} />
      </div>
    </div>
  );
}
