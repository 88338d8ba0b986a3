// The report: one page of findings, with the detail and the evidence folded away below it.
import { type ComponentChildren, render } from "preact";
import { useState } from "preact/hooks";
import "../styles/base.css";
import { Gaps, Stability } from "../panels/verdict/Firmness";
import { Headline } from "../panels/verdict/Headline";
import { Known } from "../panels/verdict/Meaning";
import { Notes } from "../panels/workbench/Notes";
import type { Report } from "../protocol";
import { RuleList } from "../views/describe/RuleList";
import { counted, formatCount } from "../views/numbers";
import { readReport } from "./data";
import { namesEachRow, ReportedFigure } from "./Figures";
import { Clusters, listsMembers, Members, Profiles } from "./Findings";
import { layOutWhenPrinted } from "./paper";
import "../panels/workbench/tables.css";
import "./report.css";

/** Paper has the parts that are `printed`, whether or not they are open. The rest are drawn once opened. */
function Part(props: { title: string; printed?: boolean; children: ComponentChildren }) {
  const { title, printed, children } = props;
  const [wasOpened, setOpened] = useState(false);
  return (
    <details class={`report-part ${printed ? "" : "report-shown"}`} onToggle={() => setOpened(true)}>
      <summary>
        <h2>{title}</h2>
      </summary>
      {(wasOpened || printed) && children}
    </details>
  );
}

function Page({ report }: { report: Report }) {
  const { analysis, description, names, verdict, truth, clustered } = report;
  const [shown, ...further] = report.figures;
  const called = description.clusters.map(({ suggested_name }, cluster) => names[cluster] || suggested_name);
  const shared = { clusters: analysis.clusters, names: called };
  const described = { description, analysis, names };
  const share = clustered < analysis.row_count ? `${formatCount(clustered)} of ` : "";
  return (
    <main class="report">
      <header>
        <h1>Clusters in {report.title}</h1>
        <p class="help">
          {share}
          {counted(analysis.row_count, analysis.noun)} in {counted(report.cluster_count, "cluster")}. Made
          with Covey.
        </p>
      </header>
      <div class="verdict">
        <Headline verdict={verdict} />
      </div>
      <Clusters report={report} />
      <ReportedFigure report={report} figure={shown} notes={report.notes} printed />
      {description.lines.length > 0 && description.clusters.length > 0 && (
        <Part title="Profiles" printed>
          <Profiles {...described} />
        </Part>
      )}
      {description.rules.rules.length > 0 && (
        <Part title="Rules" printed>
          <RuleList {...described} />
        </Part>
      )}
      {report.row_names && (
        <Part
          title={listsMembers(report) ? "Members" : "Typical members"}
          printed={!namesEachRow(shown.kind, report)}
        >
          <Members report={report} />
        </Part>
      )}
      <Part title="Methods" printed>
        <p class="report-methods">{report.methods}</p>
      </Part>
      <Part title="Preparation">
        <Notes analysis={analysis} />
      </Part>
      <Part title="The evidence">
        <Gaps {...shared} verdict={verdict} />
        <Stability {...shared} verdict={verdict} />
        {(truth.match || truth.problem) && <Known {...shared} truth={truth} analysis={analysis} />}
      </Part>
      {further.length > 0 && (
        <Part title="Other views">
          {further.map((figure) => (
            <ReportedFigure key={figure.kind} report={report} figure={figure} />
          ))}
        </Part>
      )}
    </main>
  );
}

const holder = document.body.appendChild(document.createElement("div"));
render(<Page report={readReport()} />, holder);
layOutWhenPrinted(holder);
document.documentElement.dataset.state = "ready";
