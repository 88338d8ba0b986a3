// The clusters in words, the profile table and the rules.
import { range, rollups, sort } from "d3";
import type { Profile, Report } from "../protocol";
import { ClusterMark } from "../views/describe/ClusterMark";
import { ProfileTable } from "../views/describe/ProfileTable";
import type { DescribeProps } from "../views/describe/props";
import { RuleList } from "../views/describe/RuleList";
import { counted, formatShare } from "../views/numbers";
import { clusterName } from "../views/texts";

const CLUSTERS_ACROSS = 5;
/** With no more rows than this, all are listed by cluster. */
const LISTED_ROWS = 300;

const listsMembers = ({ row_names, clustered }: Report) => row_names !== null && clustered <= LISTED_ROWS;

export function Findings({ report }: { report: Report }) {
  const { description, analysis, names } = report;
  const { clusters, lines, caption, notes, rules } = description;
  const props: DescribeProps = { description, analysis, names, selection: null, onSelect() {} };
  const across = Math.ceil(clusters.length / Math.ceil(clusters.length / CLUSTERS_ACROSS));
  return (
    <>
      <section class="report-part">
        <h2>The clusters</h2>
        <div class="report-clusters">
          {clusters.map((profile, cluster) => (
            <Cluster key={cluster} report={report} profile={profile} cluster={cluster} />
          ))}
        </div>
        {analysis.clusters.noise > 0 && (
          <p>{counted(analysis.clusters.noise, "row")} fell in no cluster, and count as noise.</p>
        )}
      </section>
      {lines.length > 0 && clusters.length > 0 && (
        <section class="report-part">
          <h2>Profiles</h2>
          <p class="help">{[caption, ...notes].join(" ")}</p>
          {range(0, clusters.length, across).map((first) => (
            <section
              key={first}
              class="report-table"
              // biome-ignore lint/a11y/noNoninteractiveTabindex: on a phone it scrolls, and the keyboard must reach it
              tabIndex={0}
              aria-label={`Profiles from cluster ${first + 1}`}
            >
              <ProfileTable {...props} plain only={range(first, Math.min(clusters.length, first + across))} />
            </section>
          ))}
        </section>
      )}
      {rules.rules.length > 0 && (
        <section class="report-part">
          <h2>Rules</h2>
          <RuleList {...props} />
        </section>
      )}
      {listsMembers(report) && <Members report={report} />}
    </>
  );
}

function Members({ report: { analysis, names, row_names } }: { report: Report }) {
  const byCluster = rollups(
    range(analysis.labels.length),
    (points) => points.map((point) => row_names?.[point]),
    (point) => analysis.labels[point],
  );
  return (
    <section class="report-part report-members">
      <h2>Members</h2>
      {sort(byCluster, ([cluster]) => (cluster < 0 ? analysis.clusters.count : cluster)).map(
        ([cluster, members]) => (
          <p key={cluster}>
            <ClusterMark analysis={analysis} cluster={cluster} /> <b>{clusterName(names, cluster)}:</b>{" "}
            {members.join(", ")}
          </p>
        ),
      )}
    </section>
  );
}

function Cluster({ report, profile, cluster }: { report: Report; profile: Profile; cluster: number }) {
  const { analysis, names, row_names, clustered } = report;
  const { size, suggested_name, traits, typical, markers } = profile;
  const others = traits.filter((trait) => !trait.is_feature);
  const line = (title: string, items: string[], separator = ", ") =>
    items.length > 0 && (
      <p class="help">
        <i>{title}:</i> {items.join(separator)}
      </p>
    );
  return (
    <div class="report-cluster">
      <h3 class="describe-name">
        <ClusterMark analysis={analysis} cluster={cluster} />
        <span>
          {clusterName(names, cluster)}
          {!names[cluster] && suggested_name && <span class="report-brief">: {suggested_name}</span>}
        </span>
      </h3>
      <p class="help">
        {counted(size, "row")}, {formatShare(size / clustered)}
      </p>
      <ul>
        {traits
          .filter((trait) => trait.is_feature)
          .map(({ text, effect }) => (
            <li key={text} class={effect > 0 ? "higher" : "lower"}>
              {text}
            </li>
          ))}
      </ul>
      {line(
        "Not clustered on",
        others.map(({ text }) => text),
        "; ",
      )}
      {line(
        "Markers",
        markers.map(({ name }) => name.slice(0, 60)),
      )}
      {row_names &&
        !listsMembers(report) &&
        line(
          "Typical",
          typical.map((name) => name.slice(0, 60)),
        )}
    </div>
  );
}
