import { commit, goBack, openEditor, withSubject } from "../../state/workbench";
import { subjectOf, type Workspace } from "../../state/workspace";
import { useAnswer } from "../useAnswer";

const SeeReading = () => (
  <button type="button" onClick={openEditor}>
    See how the table was read
  </button>
);

/** For a refusal with no good result of this table to return to: without a choice, or else to the cells. */
export function Repair({ refused }: { refused: Workspace }) {
  const inputs = [refused.data, refused.recipe];
  const { answer, fresh } = useAnswer("recipes.repair", subjectOf(refused), { inputs });
  if (!fresh) return null;
  if (!answer) return <SeeReading />;
  return (
    <button
      type="button"
      onClick={() => commit(withSubject(refused, { data: refused.data, recipe: answer.recipe }))}
    >
      Go on without {answer.dropped}
    </button>
  );
}

/** For a refused choice: back to the last good result, or to the cells if those are at fault. */
export function GoBack({ refused }: { refused: Workspace }) {
  const inputs = [refused.data, refused.recipe];
  const { answer, fresh } = useAnswer("tables.preview", subjectOf(refused), { inputs });
  return (
    <>
      {fresh && (answer?.problem || Boolean(answer?.table?.faults.length)) && <SeeReading />}
      <button type="button" onClick={goBack}>
        Go back to it
      </button>
    </>
  );
}
