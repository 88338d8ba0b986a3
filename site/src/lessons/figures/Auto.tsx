import { Board, Pane } from "../board/Board";
import { Action, Choice, Sentence } from "../controls";
import { another, type FigureProps, placesOf } from "../settings";

const SHAPES = { uneven: "Tight and loose", moons: "Moons", four: "Round", noise: "No groups" };

export function Auto({ answer, settings, change }: FigureProps<"auto">) {
  const points = placesOf(answer.points);
  return (
    <>
      <div class="row actions">
        <Choice
          label="Points"
          options={SHAPES}
          value={settings.shape ?? answer.shape}
          onChange={(shape) => change({ shape })}
        />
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
