import { Board, Pane } from "../board/Board";
import { Choice, Sentence } from "../controls";
import { type FigureProps, placesOf } from "../settings";

const SHAPES = { rings: "Rings", stripes: "Stripes", unequal: "Large and small" };

export function Shapes(figure: FigureProps<"shapes">) {
  const { answer } = figure;
  const { drawn, found } = answer;
  const points = placesOf(answer.points);
  return (
    <>
      <div class="row actions">
        <Choice label="Points" setting="shape" options={SHAPES} {...figure} />
      </div>
      <div class="pair trio">
        <Pane title="The groups you see" objective={drawn.objective}>
          <Board
            label="The points, in the two groups that they were drawn in"
            points={points}
            colours={drawn.labels}
          />
        </Pane>
        <Pane title="What k-means finds" objective={found.objective}>
          <Board
            label="The same points, cut in two by a straight border"
            points={points}
            colours={found.labels}
            centroids={placesOf(found.centroids)}
          />
        </Pane>
        <Pane title="What Auto finds">
          <Board label="The same points, as Auto groups them" points={points} colours={answer.auto_labels} />
        </Pane>
      </div>
      <Sentence>{answer.sentence}</Sentence>
    </>
  );
}
