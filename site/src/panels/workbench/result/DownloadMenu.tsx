import { signal } from "@preact/signals";
import { TableEmbedDialog } from "../../../embed/share/TableEmbedDialog";
import type { Analysis } from "../../../protocol";
import type { Shown } from "../../../state/session";
import { shownWorkspace } from "../../../state/workbench";
import { Check } from "../../controls";
import { Menu } from "../../Menu";
import { TakeNames } from "./Clusters";
import { saveData, saveWholeReport } from "./downloads";
import { FigureDialog } from "./FigureDialog";
import { saveFigure } from "./figure-file";
import { ReportDialog } from "./ReportDialog";

const dialog = signal<"figure" | "report" | "embed" | null>(null);
const withConfidence = signal(false);

function show(name: typeof dialog.value): void {
  dialog.value = name;
}

interface Item {
  title: string;
  detail: string;
  save(): void;
  suits?(analysis: Analysis): unknown;
}

const ROWS = "Your rows, with their clusters";

const GROUPS: Record<string, Item[]> = {
  [ROWS]: [
    { title: "Table", detail: "CSV", save: () => saveData("csv", withConfidence.value) },
    { title: "Workbook", detail: "XLSX", save: () => saveData("xlsx", withConfidence.value) },
    {
      title: "One row for each point",
      detail: "CSV",
      save: () => saveData("points"),
      suits: ({ noun }) => noun !== "row" && noun !== "column",
    },
  ],
  "This figure": [
    { title: "Drawing", detail: "SVG", save: () => saveFigure("svg") },
    { title: "Image", detail: "PNG", save: () => saveFigure("png") },
    { title: "Size and title…", detail: "", save: () => show("figure") },
  ],
  "To share or return to": [
    { title: "Report", detail: "HTML", save: () => saveWholeReport() },
    { title: "Choose what it holds…", detail: "", save: () => show("report") },
    { title: "Link or embed…", detail: "", save: () => show("embed") },
    { title: "Project", detail: ".covey", save: () => saveData("covey") },
  ],
  "To cite or repeat": [
    { title: "Methods paragraph", detail: "text", save: () => saveData("methods") },
    { title: "Rules", detail: "SQL", save: () => saveData("sql"), suits: ({ texts }) => !texts },
    { title: "Script", detail: "Python", save: () => saveData("script") },
    { title: "Tree", detail: "Newick", save: () => saveData("nwk"), suits: ({ tree }) => tree },
    {
      title: "Linkage matrix",
      detail: "for SciPy",
      save: () => saveData("linkage"),
      suits: ({ tree }) => tree,
    },
  ],
};

export function DownloadMenu({ shown }: { shown: Shown }) {
  const of = shownWorkspace.value;
  return (
    <>
      <Menu title="Download or share" class="primary">
        {Object.entries(GROUPS).map(([heading, items]) => (
          <div key={heading}>
            <p class="help">{heading}</p>
            {items
              .filter(({ suits }) => !suits || suits(shown.analysis))
              .map(({ title, detail, save }) => (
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
      {dialog.value === "figure" && <FigureDialog onClose={() => show(null)} />}
      {dialog.value === "report" && of && <ReportDialog of={of} onClose={() => show(null)} />}
      {dialog.value === "embed" && of && (
        <TableEmbedDialog workspace={of} shown={shown} onClose={() => show(null)} />
      )}
    </>
  );
}
