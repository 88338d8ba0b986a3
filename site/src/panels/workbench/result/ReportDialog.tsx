import { ContentsList, useContents } from "../../../embed/share/ContentsList";
import { displayOnShow } from "../../../report/save";
import type { Workspace } from "../../../state/workspace";
import { Button, Problem } from "../../controls";
import { Dialog } from "../../Dialog";
import { saveWholeReport } from "./downloads";

export function ReportDialog({ of, onClose }: { of: Workspace; onClose(): void }) {
  const { listing, error } = useContents(of, displayOnShow(of));
  function save() {
    saveWholeReport(listing?.disclosure);
    onClose();
  }
  return (
    <Dialog title="What goes in the report" onClose={onClose}>
      <p class="help">
        A report describes the clusters by the columns that they were made from. Tick any others that its
        readers may see.
      </p>
      <Problem text={error} />
      {listing && <ContentsList {...listing} pictures={of.pictures.length} />}
      <Button label="Save the report" class="primary" disabled={!listing} onClick={save} />
    </Dialog>
  );
}
