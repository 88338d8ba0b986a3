import { Board, Pane } from "../board/Board";
import { Action, Choice, Sentence } from "../controls";
import { another, type FigureProps, placesOf } from "../settings";

const SHAPES = { uneven: "Tight and loose", moons: "Moons", four: "Round", noise: "No groups" };

export function Auto(figure: FigureProps<"auto">) {
  const { answer, settings, change } = figure;
  const points = placesOf(answer.points);
  return (
    <>
      <div class="row actions">
        <Choice label="Points" setting="shape" options={SHAPES} {...figure} />
        <Action onClick={() => change({ seed: another(settings.seed) })}>New points</Action>
      </div>
      <div class="pair trio">
        {answer.candidates.map(({ title, labels, parted }, index) => (
          <Pane key={index} title={title}>
            <Board
              label={`${title}: its borders part ${parted.length / 5} pairs of near neighbours`}
              points={points}
              colours={labels}
              rulers={parted}
            />
          </Pane>
        ))}
      </div>
      <Sentence>{answer.sentence}</Sentence>
    </>
  );
}
