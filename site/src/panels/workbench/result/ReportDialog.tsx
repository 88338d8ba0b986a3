import { useState } from "preact/hooks";
import { ContentsList } from "../../../embed/share/ContentsList";
import type { DisclosureValues } from "../../../protocol";
import { displayOnShow } from "../../../report/save";
import { subjectOf, type Workspace } from "../../../state/workspace";
import { Dialog } from "../../Dialog";
import { useAnswer } from "../../useAnswer";
import { saveWholeReport } from "./downloads";

export function ReportDialog({ of, onClose }: { of: Workspace; onClose(): void }) {
  const request = { ...subjectOf(of), display: displayOnShow(of) };
  const { answer: contents, error } = useAnswer("sharing.contents", request, { inputs: [of] });
  const [chosen, setChosen] = useState<DisclosureValues>();
  const disclosure = chosen ?? contents?.disclosure;
  return (
    <Dialog title="What goes in the report" onClose={onClose}>
      <p class="help">
        A report describes the clusters by the columns that they were made from. Tick any others that its
        readers may see.
      </p>
      {error && <p class="problem">{error}</p>}
      {contents && disclosure && (
        <>
          <ContentsList
            contents={contents}
            fileName={of.data.file.name}
            pictures={of.pictures.length}
            disclosure={disclosure}
            onChange={setChosen}
          />
          <div class="row">
            <button
              type="button"
              class="primary"
              onClick={() => {
                saveWholeReport(disclosure);
                onClose();
              }}
            >
              Save the report
            </button>
          </div>
        </>
      )}
    </Dialog>
  );
}
