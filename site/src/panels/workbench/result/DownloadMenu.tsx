import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { ContentsList, useContents } from "../../../embed/share/ContentsList";
import { TableEmbedDialog } from "../../../embed/share/TableEmbedDialog";
import type { Analysis } from "../../../protocol";
import { displayOnShow } from "../../../report/save";
import type { Shown } from "../../../state/answers";
import { shownWorkspace } from "../../../state/workbench";
import type { Workspace } from "../../../state/workspace";
import { Button, Check, Problem } from "../../controls";
import { Dialog } from "../../Dialog";
import { Menu } from "../../Menu";
import { TakeNames } from "./Clusters";
import { saveData, saveWholeReport } from "./downloads";
import { FigureDialog } from "./FigureDialog";
import { saveFigure } from "./figure-file";

type DialogProps = { workspace: Workspace; shown: Shown; onClose(): void };

const dialog = signal<ComponentType<DialogProps> | null>(null);
const withConfidence = signal(false);

type Item = [title: string, detail: string, save: () => void];

const ROWS = "Your rows, with their clusters";

/** By heading. An item that does not suit the result is false. */
const itemsFor = ({ noun, tree, texts }: Analysis): Record<string, (Item | false)[]> => ({
  [ROWS]: [
    ["Table", "CSV", () => saveData("csv", withConfidence.value)],
    ["Workbook", "XLSX", () => saveData("xlsx", withConfidence.value)],
    noun !== "row" && noun !== "column" && ["One row for each point", "CSV", () => saveData("points")],
  ],
  "This figure": [
    ["Drawing", "SVG", () => saveFigure("svg")],
    ["Image", "PNG", () => saveFigure("png")],
    ["Size and title…", "", () => (dialog.value = FigureDialog)],
  ],
  "To share or return to": [
    ["Report", "HTML", () => saveWholeReport()],
    ["Choose what it holds…", "", () => (dialog.value = ReportDialog)],
    ["Link or embed…", "", () => (dialog.value = TableEmbedDialog)],
    ["Project", ".covey", () => saveData("covey")],
  ],
  "To cite or repeat": [
    ["Methods paragraph", "text", () => saveData("methods")],
    !texts && ["Rules", "SQL", () => saveData("sql")],
    ["Script", "Python", () => saveData("script")],
    !!tree && ["Tree", "Newick", () => saveData("nwk")],
    !!tree && ["Linkage matrix", "for SciPy", () => saveData("linkage")],
  ],
});

export function DownloadMenu({ shown }: { shown: Shown }) {
  const [of, Opened] = [shownWorkspace.value, dialog.value];
  return (
    <>
      <Menu label="Download or share" class="primary">
        {Object.entries(itemsFor(shown.analysis)).map(([heading, items]) => (
          <div key={heading}>
            <p class="help">{heading}</p>
            {items
              .filter((item) => item !== false)
              .map(([title, detail, save]) => (
                <button key={title} type="button" onClick={save}>
                  {title} <span class="help end">{detail}</span>
                </button>
              ))}
            {heading === ROWS && <TakeNames />}
            {heading === ROWS && (
              <Check
                label="Add each row’s confidence"
                checked={withConfidence.value}
                onChange={(checked) => (withConfidence.value = checked)}
              />
            )}
          </div>
        ))}
      </Menu>
      {Opened && of && <Opened workspace={of} shown={shown} onClose={() => (dialog.value = null)} />}
    </>
  );
}

function ReportDialog({ workspace: of, onClose }: DialogProps) {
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
