import { useMemo } from "preact/hooks";
import type { DescribedLine, Profile } from "../../protocol";
import { flagsWhere, pick, selectedCounts } from "../clusters";
import { counted, formatShare } from "../numbers";
import { clusterName } from "../texts";
import { ClusterMark } from "./ClusterMark";
import { type DescribeProps, histogramPath, lineTitle, sectionsOf, shadeStyle } from "./props";

const HISTOGRAM = [56, 16] as const;

interface ProfileTableProps extends DescribeProps {
  /** The clusters to show, if not all. */
  only?: number[];
  /** Leaves out what a report says elsewhere, and what only answers a click. */
  plain?: boolean;
}

export function ProfileTable(props: ProfileTableProps) {
  const { description, analysis, selection, plain } = props;
  const { clusters, lines, row_count } = description;
  const shown = props.only ?? [...clusters.keys()];
  const selected = useMemo(() => selectedCounts(analysis, selection), [analysis, selection]);
  const hasMarkers = clusters.some(({ markers }) => markers.length);
  const wordsRow = (title: string, words: (profile: Profile) => string[]) =>
    !plain &&
    clusters.some((profile) => words(profile).length) && (
      <tr class="describe-words">
        <th scope="row">{title}</th>
        {shown.map((cluster) => (
          <td key={cluster}>{words(clusters[cluster]).join(", ")}</td>
        ))}
        <td />
      </tr>
    );
  // The table is long, and most updates are of a name or the selection.
  const sections = useMemo(
    () =>
      sectionsOf(lines).map(([title, some]) => (
        <tbody key={title}>
          <tr class="describe-section">
            <th scope="rowgroup" colSpan={shown.length + 2}>
              <span>{title}</span>
            </th>
          </tr>
          {some.map((line) => (
            <LineRow key={lineTitle(line)} line={line} places={[...shown, clusters.length]} />
          ))}
        </tbody>
      )),
    [lines, String(shown)],
  );

  return (
    <table class="describe-table" style={{ "--clusters": shown.length }}>
      <thead>
        <tr>
          <td />
          {shown.map((cluster) => (
            <th key={cluster} scope="col">
              <Name {...props} cluster={cluster} />
              {plain ? (
                <span class="describe-size">{counted(clusters[cluster].size, "row")}</span>
              ) : (
                <Size {...props} cluster={cluster} selected={selected[cluster]} />
              )}
            </th>
          ))}
          <th scope="col">
            <span class="describe-name">All</span>
            <span class="describe-size">{counted(row_count, "row")}</span>
          </th>
        </tr>
      </thead>
      {!plain && (
        <tbody>
          {!analysis.topics.length && <Suggestions {...props} />}
          {wordsRow("Markers", ({ markers }) => markers.map(({ name }) => name.slice(0, 60)))}
          {analysis.names &&
            !hasMarkers &&
            wordsRow("Typical rows", ({ typical }) => typical.map((name) => name.slice(0, 60)))}
        </tbody>
      )}
      {sections}
    </table>
  );
}

export function Size(props: DescribeProps & { cluster: number; selected: number }) {
  const { analysis, description, cluster, selected } = props;
  const { size } = description.clusters[cluster];
  return (
    <button
      type="button"
      class="describe-size"
      title="Select these rows"
      aria-pressed={selected === size}
      onClick={(event) => pick(props, flagsWhere(analysis.labels, cluster), event.shiftKey)}
    >
      {counted(size, "row")} · {formatShare(size / description.row_count)}
    </button>
  );
}

export function Name({ analysis, names, onRename, cluster }: DescribeProps & { cluster: number }) {
  const name = clusterName(names, cluster, analysis.topics);
  return (
    <span class="describe-name">
      <ClusterMark analysis={analysis} cluster={cluster} />
      {onRename ? (
        // The wrapper holds a hidden copy of the name, so that the box grows to fit it.
        <span class="describe-input" data-name={name}>
          <textarea
            rows={1}
            aria-label={`Name for cluster ${cluster + 1}`}
            title="Type to rename"
            placeholder={clusterName([], cluster, analysis.topics)}
            spellcheck={false}
            value={names[cluster] ?? ""}
            onInput={(event) => onRename(cluster, event.currentTarget.value.replace(/[\r\n]+/g, " "))}
            onKeyDown={(event) => event.key === "Enter" && !event.isComposing && event.preventDefault()}
          />
        </span>
      ) : (
        <span>{name}</span>
      )}
    </span>
  );
}

function Suggestions({ description: { clusters }, names, onRename }: DescribeProps) {
  if (!clusters.some(({ suggested_name }, cluster) => suggested_name && !names[cluster])) return null;
  return (
    <tr class="describe-words">
      <th scope="row">{onRename ? "Suggested name" : "In brief"}</th>
      {clusters.map(({ suggested_name: name }, cluster) => (
        <td key={cluster}>
          {onRename && name && name !== names[cluster] ? (
            <button
              type="button"
              class="describe-link"
              title="Use this name"
              aria-label={`Call cluster ${cluster + 1} ${name}`}
              onClick={() => onRename(cluster, name)}
            >
              {name}
            </button>
          ) : (
            name
          )}
        </td>
      ))}
      <td />
    </tr>
  );
}

function LineRow({ line, places }: { line: DescribedLine; places: number[] }) {
  const { column, level, texts, shades, histograms } = line;
  return (
    <tr>
      <th scope="row">
        {level === null ? column.slice(0, 200) : <span class="describe-quiet">{column.slice(0, 200)}: </span>}
        {level}
        {histograms && <small class="describe-quiet"> {histograms.extent}</small>}
      </th>
      {places.map((place) => (
        <td key={place} style={{ background: shadeStyle(shades[place] ?? 0) }}>
          <span class="describe-cell">
            {histograms && (
              <svg
                viewBox={`0 0 ${HISTOGRAM[0]} ${HISTOGRAM[1] + 1}`}
                preserveAspectRatio="none"
                aria-hidden="true"
              >
                <path d={histogramPath(histograms, place, texts.length, ...HISTOGRAM)} />
              </svg>
            )}
            <span style={{ minWidth: `${Math.max(6, ...texts.map(({ length }) => length))}ch` }}>
              {texts[place]}
            </span>
          </span>
        </td>
      ))}
    </tr>
  );
}
