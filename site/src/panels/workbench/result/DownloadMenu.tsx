import { signal } from "@preact/signals";
import { shownWorkspace } from "../../../state/workbench";
import { Menu } from "../Menu";
import { saveData, saveWholeReport } from "./downloads";
import { FigureDialog } from "./FigureDialog";
import { saveFigure } from "./figure-file";
import { ReportDialog } from "./ReportDialog";

const dialog = signal<"figure" | "report" | null>(null);

function show(name: typeof dialog.value): void {
  dialog.value = name;
}

interface Item {
  title: string;
  detail: string;
  save(): void;
  treeOnly?: boolean;
}

const GROUPS: Record<string, Item[]> = {
  "Your rows, with their clusters": [
    { title: "Table", detail: "CSV", save: () => saveData("csv") },
    { title: "Workbook", detail: "XLSX", save: () => saveData("xlsx") },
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
    { title: "Rules", detail: "SQL", save: () => saveData("sql") },
    { title: "Script", detail: "Python", save: () => saveData("script") },
    { title: "Tree", detail: "Newick", save: () => saveData("nwk"), treeOnly: true },
    { title: "Linkage matrix", detail: "for SciPy", save: () => saveData("linkage"), treeOnly: true },
  ],
};

export function DownloadMenu({ tree }: { tree: boolean }) {
  const of = shownWorkspace.value;
  return (
    <>
      <Menu title="Download" class="primary">
        {Object.entries(GROUPS).map(([heading, items]) => (
          <div key={heading}>
            <p class="help">{heading}</p>
            {items
              .filter(({ treeOnly }) => tree || !treeOnly)
              .map(({ title, detail, save }) => (
                <button key={title} type="button" onClick={save}>
                  {title} <span class="help">{detail}</span>
                </button>
              ))}
          </div>
        ))}
      </Menu>
      {dialog.value === "figure" && <FigureDialog onClose={() => show(null)} />}
      {dialog.value === "report" && of && <ReportDialog of={of} onClose={() => show(null)} />}
    </>
  );
}
