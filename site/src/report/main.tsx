// The report: what was found, then the verdict, then its evidence, laid out to be read and printed.
import { render } from "preact";
import "../styles/base.css";
import { HowMany, OtherChoices } from "../panels/verdict/Choices";
import { Gaps, Stability } from "../panels/verdict/Firmness";
import { Headline } from "../panels/verdict/Headline";
import { Known } from "../panels/verdict/Meaning";
import type { Report } from "../protocol";
import { counted, formatCount } from "../views/numbers";
import { readReport } from "./data";
import { PrintedFigure, ReportedFigure } from "./Figures";
import { Findings } from "./Findings";
import { Receipt } from "./Receipt";
import "./report.css";

function Page({ report }: { report: Report }) {
  const { analysis, names, evidence, clustered } = report;
  const [shown, ...further] = report.figures;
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
      <ReportedFigure report={report} figure={shown} notes={report.notes} />
      <PrintedFigure figure={shown} notes={report.notes} />
      <Findings report={report} />
      <section class="report-part">
        <h2>Should you believe them?</h2>
        <div class="verdict">
          <div class="verdict-words">
            <Headline verdict={evidence.verdict} />
            <p>{evidence.verdict.sentences.join(" ")}</p>
          </div>
        </div>
        {further.map((figure) => (
          <PrintedFigure key={figure.kind} figure={figure} />
        ))}
        <Gaps {...shared} verdict={verdict} />
        <Stability {...shared} verdict={verdict} />
        <OtherChoices {...shared} settings={{ value: evidence.settings }} />
        <HowMany {...shared} sweep={{ value: evidence.sweep }} scores={{ value: evidence.scores }} />
        {(evidence.truth.match || evidence.truth.problem) && (
          <Known {...shared} truth={{ value: evidence.truth }} points={clustered} />
        )}
      </section>
      <section class="report-part">
        <h2>Methods</h2>
        <p class="report-methods">{report.methods}</p>
      </section>
      <Receipt analysis={analysis} />
      {further.length > 0 && (
        <section class="report-part report-shown">
          <h2>Other views</h2>
          {further.map((figure) => (
            <ReportedFigure key={figure.kind} report={report} figure={figure} />
          ))}
        </section>
      )}
    </main>
  );
}

render(<Page report={readReport()} />, document.body.appendChild(document.createElement("div")));
document.documentElement.dataset.state = "ready";
