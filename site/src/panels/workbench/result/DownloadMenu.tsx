import { signal } from "@preact/signals";
import { session, shownWorkspace } from "../../../state/workbench";
import { Check } from "../controls";
import { Menu } from "../Menu";
import { saveData, saveWholeReport } from "./downloads";
import { FigureDialog } from "./FigureDialog";
import { saveFigure } from "./figure-file";
import { ReportDialog } from "./ReportDialog";

const dialog = signal<"figure" | "report" | null>(null);
const withConfidence = signal(false);

function show(name: typeof dialog.value): void {
  dialog.value = name;
}

interface Item {
  title: string;
  detail: string;
  save(): void;
  treeOnly?: boolean;
  notForText?: boolean;
}

const ROWS = "Your rows, with their clusters";

const GROUPS: Record<string, Item[]> = {
  [ROWS]: [
    { title: "Table", detail: "CSV", save: () => saveData("csv", withConfidence.value) },
    { title: "Workbook", detail: "XLSX", save: () => saveData("xlsx", withConfidence.value) },
  ],
  "This figure": [
    { title: "Drawing", detail: "SVG", save: () => saveFigure("svg") },
    { title: "Image", detail: "PNG", save: () => saveFigure("png") },
    { title: "Size and title…", detail: "", save: () => show("figure") },
  ],
  "To share or return to": [
    { title: "Report", detail: "HTML", save: () => saveWholeReport() },
    { title: "Choose what it holds…", detail: "", save: () => show("report") },
    { title: "Project", detail: ".covey", save: () => saveData("covey") },
  ],
  "To cite or repeat": [
    { title: "Methods paragraph", detail: "text", save: () => saveData("methods") },
    { title: "Rules", detail: "SQL", save: () => saveData("sql"), notForText: true },
    { title: "Script", detail: "Python", save: () => saveData("script") },
    { title: "Tree", detail: "Newick", save: () => saveData("nwk"), treeOnly: true },
    { title: "Linkage matrix", detail: "for SciPy", save: () => saveData("linkage"), treeOnly: true },
  ],
};

export function DownloadMenu({ tree }: { tree: boolean }) {
  const of = shownWorkspace.value;
  const isText = Boolean(session.shown.value?.analysis.texts);
  return (
    <>
      <Menu title="Download" class="primary">
        {Object.entries(GROUPS).map(([heading, items]) => (
          <div key={heading}>
            <p class="help">{heading}</p>
            {items
              .filter(({ treeOnly, notForText }) => (tree || !treeOnly) && !(isText && notForText))
              .map(({ title, detail, save }) => (
                <button key={title} type="button" onClick={save}>
                  {title} <span class="help">{detail}</span>
                </button>
              ))}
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
      {dialog.value === "figure" && <FigureDialog onClose={() => show(null)} />}
      {dialog.value === "report" && of && <ReportDialog of={of} onClose={() => show(null)} />}
    </>
  );
}
