import { commit, goBack, openEditor, tryAgain } from "../../state/workbench";
import { replacing, revised, subjectOf, type Workspace } from "../../state/workspace";
import { useAnswer } from "../useAnswer";

const SeeReading = () => (
  <button type="button" onClick={openEditor}>
    See how the table was read
  </button>
);

/** For a refusal with no good result of this table to return to: without a choice, or else to the cells. */
export function Repair({ refused }: { refused: Workspace }) {
  const inputs = [refused.data, refused.recipe];
  const { answer, fresh } = useAnswer("recipes.repair", subjectOf(refused), { inputs, background: true });
  if (!fresh) return null;
  if (!answer) return <SeeFaults refused={refused} orCells />;
  return (
    <button type="button" onClick={() => commit(revised(refused, replacing(refused.recipe, answer.recipe)))}>
      Go on without {answer.dropped}
    </button>
  );
}

/** Offered if a cell is at fault, or the file can be read another way. With `orCells`, for any table. */
function SeeFaults({ refused, orCells }: { refused: Workspace; orCells?: boolean }) {
  const inputs = [refused.data, refused.recipe];
  const { answer, fresh } = useAnswer("tables.preview", subjectOf(refused), { inputs });
  if (!fresh || !answer) return null;
  const hasChoices = answer.choices.length > 0 || Boolean(refused.data.edits?.length);
  return (answer.table ? orCells || answer.table.faults.length : hasChoices) ? <SeeReading /> : null;
}

interface WaysOnProps {
  failed: Workspace;
  /** The last good result, if the figure shows one. */
  good: Workspace | null;
  /** False after a crash or a Cancel. */
  refused: boolean;
}

/** The buttons beside a failed run's message. Each is there only if it can help. */
export function WaysOn({ failed, good, refused }: WaysOnProps) {
  const sameData = good?.data === failed.data;
  if (refused && !sameData) return <Repair refused={failed} />;
  return (
    <>
      {refused ? (
        <SeeFaults refused={failed} />
      ) : (
        <button type="button" onClick={tryAgain}>
          Try again
        </button>
      )}
      {good && (
        <button type="button" onClick={goBack}>
          Go back to it
        </button>
      )}
    </>
  );
}
