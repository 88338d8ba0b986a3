// The clusters in words, the profile table and the members.
import { range, rollup, sum } from "d3";
import type { Report } from "../protocol";
import { ClusterMark } from "../views/describe/ClusterMark";
import { ProfileTable } from "../views/describe/ProfileTable";
import type { DescribeProps } from "../views/describe/props";
import { Traits } from "../views/describe/Traits";
import { counted, formatShare } from "../views/numbers";
import { clusterName } from "../views/texts";

const CLUSTERS_ACROSS = 8;
/** With no more rows than this, and no more letters in their names, all are listed by cluster. */
const LISTED = { rows: 300, letters: 4000 };

export const listsMembers = ({ row_names, clustered }: Report) =>
  clustered <= LISTED.rows && sum(row_names ?? [], ({ length }) => length) <= LISTED.letters;

export function Clusters({ report: { description, analysis, names, clustered } }: { report: Report }) {
  const { noise } = analysis.clusters;
  return (
    <section class="report-clusters" aria-label="The clusters">
      {description.clusters.map((profile, cluster) => (
        <div key={cluster} class="report-cluster">
          <h3 class="describe-name">
            <ClusterMark analysis={analysis} cluster={cluster} />
            <span>{names[cluster] || profile.suggested_name || clusterName(names, cluster)}</span>
          </h3>
          <p class="help">
            <b>{formatShare(profile.size / clustered)}</b> · {counted(profile.size, analysis.noun)} · Cluster{" "}
            {cluster + 1}
          </p>
          <div>
            <Traits {...profile} />
            {profile.topic?.texts.map((text) => (
              <q key={text} dir="auto">
                {text}
              </q>
            ))}
          </div>
        </div>
      ))}
      {noise > 0 && <p class="help">In no cluster: {counted(noise, `unusual ${analysis.noun}`)}.</p>}
    </section>
  );
}

export function Profiles(props: DescribeProps) {
  const { clusters, caption, notes } = props.description;
  const across = Math.ceil(clusters.length / Math.ceil(clusters.length / CLUSTERS_ACROSS));
  return (
    <>
      <p class="help">{[caption, ...notes].join(" ")}</p>
      {range(0, clusters.length, across).map((first) => (
        <section
          class="report-table"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: on a phone it scrolls, and the keyboard must reach it
          tabIndex={0}
          aria-label={`Profiles from cluster ${first + 1}`}
        >
          <ProfileTable {...props} plain only={range(first, Math.min(clusters.length, first + across))} />
        </section>
      ))}
    </>
  );
}

export function Members({ report }: { report: Report }) {
  const { analysis, description, names, row_names } = report;
  const all = rollup(
    range(analysis.labels.length),
    (points) => points.map((point) => row_names?.[point]),
    (point) => analysis.labels[point],
  );
  const lists = listsMembers(report)
    ? [...range(analysis.clusters.count), -1].map((cluster) => [cluster, all.get(cluster)] as const)
    : description.clusters.map(({ typical }, at) => [at, typical.map((name) => name.slice(0, 60))] as const);
  return (
    <div class="report-members">
      {lists.map(
        ([cluster, members]) =>
          members && (
            <p key={cluster}>
              <ClusterMark analysis={analysis} cluster={cluster} /> <b>{clusterName(names, cluster)}:</b>{" "}
              {members.join(", ")}
            </p>
          ),
      )}
    </div>
  );
}
