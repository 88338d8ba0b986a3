import { Menu } from "../Menu";
import { saveData, saveFigure, saveWholeReport } from "./downloads";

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
  ],
  "To share or return to": [
    { title: "Report", detail: "HTML", save: saveWholeReport },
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
  return (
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
  );
}
