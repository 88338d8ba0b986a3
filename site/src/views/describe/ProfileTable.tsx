import type { DescribedLine, Profile } from "../../protocol";
import { counted } from "../numbers";
import { Name } from "./ClusterMark";
import { type DescribeProps, histogramPath, sectionsOf, shadeStyle } from "./props";

const [WIDTH, HEIGHT] = [56, 16];

interface ProfileTableProps extends DescribeProps {
  /** The clusters to show, if not all. */
  only?: number[];
  /** Leaves out what a report says elsewhere. */
  plain?: boolean;
}

export function ProfileTable(props: ProfileTableProps) {
  const { description, analysis, plain } = props;
  const { clusters, lines, row_count } = description;
  const shown = props.only ?? [...clusters.keys()];
  const hasMarkers = clusters.some(({ markers }) => markers.length);
  const wordsRow = (title: string, words: (profile: Profile) => string[]) =>
    clusters.some((profile) => words(profile).length) && (
      <tr class="describe-words">
        <th scope="row">{title}</th>
        {shown.map((cluster) => (
          <td>{words(clusters[cluster]).join(", ")}</td>
        ))}
        <td />
      </tr>
    );

  return (
    <table class="describe-table" style={{ "--clusters": shown.length }}>
      <thead>
        <tr>
          <td />
          {shown.map((cluster) => (
            <th scope="col">
              <Name {...props} cluster={cluster} brief={plain} />
              <span class="describe-size">{counted(clusters[cluster].size, analysis.noun)}</span>
            </th>
          ))}
          <th scope="col">
            <span class="describe-name">All</span>
            <span class="describe-size">{counted(row_count, analysis.noun)}</span>
          </th>
        </tr>
      </thead>
      {sectionsOf(lines).map(([title, some]) => (
        <tbody>
          <tr class="describe-section">
            <th scope="rowgroup" colSpan={shown.length + 2}>
              <span>{title}</span>
            </th>
          </tr>
          {some.map((line) => (
            <LineRow line={line} places={[...shown, clusters.length]} />
          ))}
        </tbody>
      ))}
      {!plain && (
        <tbody>
          {wordsRow("Markers", ({ markers }) => markers.map(({ name }) => name.slice(0, 60)))}
          {analysis.names &&
            !hasMarkers &&
            wordsRow("Typical rows", ({ typical }) => typical.map((name) => name.slice(0, 60)))}
        </tbody>
      )}
    </table>
  );
}

function LineRow({ line, places }: { line: DescribedLine; places: number[] }) {
  const { column, level, texts, shades, histograms } = line;
  const minWidth = `${Math.max(6, ...texts.map(({ length }) => length))}ch`;
  return (
    <tr>
      <th scope="row">
        {level === null ? column.slice(0, 200) : <span class="describe-quiet">{column.slice(0, 200)}: </span>}
        {level} {histograms && <small class="describe-quiet">{histograms.extent}</small>}
      </th>
      {places.map((place) => (
        <td style={{ background: shadeStyle(shades[place] ?? 0) }}>
          <span class="describe-cell">
            {histograms && (
              <svg viewBox={`0 0 ${WIDTH} ${HEIGHT + 1}`} preserveAspectRatio="none" aria-hidden="true">
                <path d={histogramPath(histograms, place, texts.length, WIDTH, HEIGHT)} />
              </svg>
            )}
            <span style={{ minWidth }}>{texts[place]}</span>
          </span>
        </td>
      ))}
    </tr>
  );
}
