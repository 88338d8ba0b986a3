// The report: the same figures and evidence as the workbench, laid out to be read and printed.
import { render } from "preact";
import { useState } from "preact/hooks";
import "../styles/base.css";
import { Figure } from "../panels/Figure";
import { HowMany, OtherChoices } from "../panels/verdict/Choices";
import { Gaps, Stability } from "../panels/verdict/Firmness";
import { Headline } from "../panels/verdict/Headline";
import { Known } from "../panels/verdict/Meaning";
import type { Report } from "../protocol";
import { mountDendrogram } from "../views/dendrogram";
import { mountHeatmap } from "../views/heatmap";
import { counted, formatCount } from "../views/numbers";
import { mountScatter } from "../views/scatter";
import type { Selection } from "../views/view";
import { readReport } from "./data";
import { Receipt } from "./Receipt";
import "./report.css";

function Figures({ report }: { report: Report }) {
  const { analysis, names, scatter, heatmap, doubtful, pictures, evidence, notes } = report;
  const [selection, onSelect] = useState<Selection>(null);
  const picture = pictures && ((point: number) => pictures[point] || undefined);
  const shared = { analysis, names, selection, onSelect, doubtful, picture };
  return (
    <>
      {analysis.tree && (
        <figure>
          <Figure mount={mountDendrogram} props={{ ...shared, support: evidence.verdict.support }} />
          <figcaption class="help">
            The tree: the sooner two rows join, the more alike they are. A number on a branch is its support,
            from 0 to 1, when the rows are resampled. {notes.join(" ")}
          </figcaption>
        </figure>
      )}
      <figure>
        <Figure mount={mountScatter} props={{ ...shared, scatter }} />
        <figcaption class="help">
          Each row as a point. A hollow one is doubtful.{" "}
          {[...scatter.notes, ...(analysis.tree ? [] : notes)].join(" ")}
        </figcaption>
      </figure>
      {heatmap && (
        <figure>
          <Figure mount={mountHeatmap} props={{ ...shared, heatmap }} />
          <figcaption class="help">The values that were clustered. {heatmap.notes.join(" ")}</figcaption>
        </figure>
      )}
    </>
  );
}

function Page({ report }: { report: Report }) {
  const { analysis, names, evidence, clustered } = report;
  const shared = { clusters: analysis.clusters, names };
  const verdict = { value: evidence.verdict };
  const share = clustered < analysis.row_count ? `${formatCount(clustered)} of ` : "";
  return (
    <main class="report">
      <header>
        <h1>Clusters in {report.title}</h1>
        <p class="help">
          {share}
          {counted(analysis.row_count, "row")} in {counted(report.cluster_count, "cluster")}. Made with Covey.
        </p>
      </header>
      <div class="verdict">
        <div class="verdict-words">
          <Headline verdict={evidence.verdict} />
          <p>{evidence.verdict.sentences.join(" ")}</p>
        </div>
      </div>
      <Figures report={report} />
      <Gaps {...shared} verdict={verdict} />
      <Stability {...shared} verdict={verdict} />
      <OtherChoices {...shared} settings={{ value: evidence.settings }} />
      <HowMany {...shared} sweep={{ value: evidence.sweep }} scores={{ value: evidence.scores }} />
      {(evidence.truth.match || evidence.truth.problem) && (
        <Known {...shared} truth={{ value: evidence.truth }} points={clustered} />
      )}
      <Receipt analysis={analysis} />
      <section class="report-part">
        <h3>Methods</h3>
        <p class="report-methods">{report.methods}</p>
      </section>
    </main>
  );
}

render(<Page report={readReport()} />, document.body.appendChild(document.createElement("div")));
document.documentElement.dataset.state = "ready";
