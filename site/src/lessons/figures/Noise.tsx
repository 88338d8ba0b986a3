import { Board } from "../board/Board";
import { GrowingTree } from "../board/GrowingTree";
import { Action, Choice, Sentence, Slider } from "../controls";
import { another, type FigureProps, placesOf, within } from "../settings";

const SHAPES = { noise: "Pure noise", groups: "Real groups" };

export function Noise(figure: FigureProps<"noise">) {
  const { answer, settings, change } = figure;
  const { verdict, colours, most_k } = answer;
  const k = within(settings.k, answer.k, 2, most_k);
  const checking = settings.check === "true";
  return (
    <>
      <div class="row actions">
        <Slider label="Clusters, k" value={k} min={2} max={most_k} onChange={(k) => change({ k })} />
        <Choice label="Points" setting="shape" options={SHAPES} {...figure} />
        <Action onClick={() => change({ seed: another(settings.seed) })}>New points</Action>
      </div>
      <div class="pair">
        <Board
          label={`The points in ${answer.k} clusters`}
          points={placesOf(answer.points)}
          colours={colours}
          numbers={{ places: placesOf(answer.centres), colours: answer.cluster_colours }}
        />
        <GrowingTree tree={answer.tree} colours={colours} cut={answer.cut_height} />
      </div>
      <div class="row foot">
        <Sentence>
          {verdict ? (
            <span class="lesson-verdict" data-structure={verdict.structure}>
              <strong>{verdict.headline}</strong> {verdict.sentences.join(" ")}
            </span>
          ) : (
            `${answer.sentence}${checking ? " Checking them…" : ""}`
          )}
        </Sentence>
        <Action primary={!checking} onClick={() => change({ check: checking ? null : "true" })}>
          {checking ? "Hide the verdict" : "Are they real?"}
        </Action>
      </div>
    </>
  );
}
