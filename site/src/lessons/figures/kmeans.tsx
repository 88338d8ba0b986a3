// The figures of the first lesson.
import { Button } from "../../panels/controls";
import { type Point, pointsOf } from "../../views/parts/geometry";
import { Board, Pane } from "../board/Board";
import { Curve } from "../board/charts";
import { Choice, PointsMenu, Sentence, Slider, useSteps } from "../controls";
import { another, type FigureProps, formatPlaces, pendingPlaces, within } from "../settings";

const AWKWARD = { rings: "Rings", stripes: "Stripes", unequal: "Large and small" };
const SHAPES = { uniform: "Uniform", three: "Three groups", five: "Five groups", ...AWKWARD };
const ELBOW_SHAPES = { four: "Four groups", uniform: "No groups" };
const STARTS = { random: "Random", "k-means++": "k-means++", hand: "By hand" };

export function KMeans(figure: FigureProps<"kmeans">) {
  const { answer, settings, drawn } = figure;
  const { frames } = answer;
  const last = frames.length - 1;
  const { step, shown, play, back, interrupt } = useSteps(figure, { opening: 0, first: 1, last, pace: 1000 });
  const frame = frames[shown];

  const newPoints = pendingPlaces(settings.points, drawn.points);
  const newCentroids = step ? pendingPlaces(settings.centroids, drawn.centroids) : undefined;
  const points = newPoints ?? pointsOf(answer.points);
  const centroids = newCentroids ?? pointsOf(frame.centroids);
  const k = within(settings.k, answer.k, 1, answer.most_k || answer.k);
  const from = (places: Point[]) => ({ centroids: formatPlaces(places), k: places.length, step: 1 });
  function next(label: "Assign" | "Update") {
    const due = step > 0 && step < last && (step % 2 ? "Assign" : "Update") === label;
    function onClick({ currentTarget, detail }: MouseEvent) {
      interrupt({ step: step + 1 });
      // The focus follows the step that is due, so that one key goes through a whole run.
      const { nextSibling, previousSibling } = currentTarget as Element;
      if (!detail && step + 1 < last)
        ((label === "Assign" ? nextSibling : previousSibling) as HTMLElement).focus();
    }
    return <Button label={label} off={!due} class={due ? "primary" : undefined} onClick={onClick} />;
  }
  // The first press shows the start that is already worked out; each further press draws another.
  const initialize = () =>
    interrupt(step ? { step: 1, centroids: null, attempt: another(settings.attempt) } : { step: 1 });
  const changeK = (k: number) => interrupt({ k, centroids: null, step: Math.min(step, 1) });
  function paint(painted: Point[]) {
    const start =
      step && painted.length && centroids.length ? from(centroids) : { centroids: null, step: null };
    interrupt({ points: formatPlaces(painted), ...start });
  }
  const restart = { ...figure, change: interrupt, also: { centroids: null, step: 1 } };

  return (
    <div class="stack stepper">
      <div class="row actions">
        <Button
          label="Initialize"
          off={!last}
          class={last && !step ? "primary" : undefined}
          onClick={initialize}
        />
        {next("Assign")}
        {next("Update")}
        <span class="row transport">{[back, play]}</span>
      </div>
      <Board
        label={`${points.length} points, and ${centroids.length} centroids with their Voronoi cells`}
        points={points}
        {...(newPoints || newCentroids ? {} : { colours: frame.labels, ringed: frame.changed })}
        centroids={centroids}
        spokes
        trails={settings === drawn ? frames.slice(1, shown + 1).map((past) => pointsOf(past.centroids)) : []}
        painting={{ most: answer.most_points, onPaint: paint }}
        onCentroids={(places) => interrupt(from(places))}
      />
      <Sentence done={frame.kind === "converged"}>{frame.sentence}</Sentence>
      <div class="side">
        <Slider label="Clusters, k" value={k} min={1} max={answer.most_k || k} fine onChange={changeK} />
        <div class="field">
          <span>Start from</span>
          <Choice label="Start from" setting="start" options={STARTS} {...restart} />
        </div>
        <div class="field">
          <span class="row heading-line">
            Points <span class="help">seed {settings.seed ?? 0}</span>
          </span>
          <PointsMenu shapes={SHAPES} shape={answer.shape} settings={settings} change={interrupt} />
        </div>
        <Objective objectives={frames.slice(2).map(({ objective }) => objective ?? 0)} count={shown - 1} />
      </div>
    </div>
  );
}

/** E after each of the first `count` steps. The axes are those of the whole run, so they hold still. */
function Objective({ objectives, count }: { objectives: number[]; count: number }) {
  const values = objectives.slice(0, Math.max(0, count));
  const spelled = values.map((value) => value.toFixed(1));
  return (
    <div class="objective">
      <p class="row heading-line">
        <span>
          <var>E</var> = <b>{spelled.at(-1) ?? "–"}</b>
        </span>
        <span class="help" aria-hidden="true">
          ○ assign&ensp;● update
        </span>
      </p>
      <Curve
        label={`E after each step: ${spelled.join(", ") || "none yet"}`}
        x={{ title: "Step", domain: [1, Math.max(8, objectives.length)], whole: true }}
        y={{ title: "Sum of squared distances to centroids", domain: [0, objectives[0] || 1] }}
        values={values}
        current={count - 1}
        isHollow={(dot) => dot % 2 === 0}
      />
    </div>
  );
}

export function Shapes(figure: FigureProps<"shapes">) {
  const { drawn, found, auto_labels, sentence } = figure.answer;
  const points = pointsOf(figure.answer.points);
  return (
    <>
      <div class="row actions">
        <Choice label="Points" setting="shape" options={AWKWARD} {...figure} />
      </div>
      <div class="pair trio">
        <Pane
          title="The groups you see"
          objective={drawn.objective}
          label="The points, in the two groups that they were drawn in"
          points={points}
          colours={drawn.labels}
        />
        <Pane
          title="What k-means finds"
          objective={found.objective}
          label="The same points, cut in two by a straight border"
          points={points}
          colours={found.labels}
          centroids={pointsOf(found.centroids)}
        />
        <Pane
          title="What Auto finds"
          label="The same points, as Auto groups them"
          points={points}
          colours={auto_labels}
        />
      </div>
      <Sentence>{sentence}</Sentence>
    </>
  );
}

export function Starts(figure: FigureProps<"starts">) {
  const { answer, settings } = figure;
  const last = Math.max(...answer.runs.map((frames) => frames.length - 1));
  const { step, shown, play, interrupt } = useSteps(figure, { opening: last, first: 0, last, pace: 800 });
  const panes = answer.runs.map((frames, isLucky) => {
    const past = frames.slice(0, shown + 1);
    const { kind, objective, labels, changed, centroids } = past[past.length - 1];
    const title = `${isLucky ? "A lucky" : "An unlucky"} start${kind === "converged" ? ", converged" : ""}`;
    return (
      <Pane
        title={title}
        objective={objective}
        label={`${title}: the points and five centroids`}
        points={pointsOf(answer.points)}
        colours={labels}
        ringed={changed}
        centroids={pointsOf(centroids)}
        trails={past.map((frame) => pointsOf(frame.centroids))}
      />
    );
  });
  return (
    <>
      <div class="row actions">
        {play}
        <Slider label="Step" value={step} min={0} max={last} onChange={(step) => interrupt({ step })} />
        <Button
          label="Another pair"
          onClick={() => interrupt({ attempt: another(settings.attempt), step: null })}
        />
      </div>
      <div class="pair">{panes}</div>
      <Sentence>{answer.sentence}</Sentence>
    </>
  );
}

export function Elbow(figure: FigureProps<"elbow">) {
  const { answer, settings, change } = figure;
  const k = within(settings.k, 3, 1, answer.splits.length);
  const { labels, centroids } = answer.splits[k - 1];
  const objectives = answer.splits.map(({ objective }) => objective);
  const board = { points: pointsOf(answer.points), colours: labels, centroids: pointsOf(centroids) };
  return (
    <>
      <div class="row actions">
        <Slider
          label="Clusters, k"
          value={k}
          min={1}
          max={objectives.length}
          onChange={(k) => change({ k })}
        />
        <Choice label="Points" setting="shape" options={ELBOW_SHAPES} {...figure} />
      </div>
      <div class="pair">
        <Board label={`The points in ${k} clusters`} {...board} />
        <Curve
          label={`E for each k from 1: ${objectives.map(Math.round).join(", ")}`}
          x={{ title: "Clusters, k", domain: [1, objectives.length], whole: true }}
          y={{ title: "The lowest E found", domain: [0, objectives[0]] }}
          values={objectives}
          current={k - 1}
        />
      </div>
      <Sentence>{answer.sentences[k - 1]}</Sentence>
    </>
  );
}
