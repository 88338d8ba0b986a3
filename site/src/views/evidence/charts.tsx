// The small charts of the verdict's evidence.
import { area, cumsum, curveStepAfter, max, min, range, scaleLinear, sum } from "d3";
import { useState } from "preact/hooks";
import { type Clusters, type Gap, STABILITY, type Trial } from "../../protocol";
import { clusterColour } from "../palette";
import { Axis } from "../parts/Axis";
import { Chart, Drawing, type Scales, Series } from "../parts/Chart";
import { at, type Point } from "../parts/geometry";
import { DASHED, Text } from "../parts/marks";
import { firstThatFits, fitText, widestOf } from "../parts/text";
import { clusterName } from "../texts";

export interface ClusterProps {
  clusters: Clusters;
  names: readonly string[];
}

interface GapProps extends ClusterProps {
  gap: Gap;
  /** The first cluster's bins, and then the second's. */
  counts: Int32Array;
  height: number;
}

/** The rows on the way from one cluster to another. A gap is a valley between the two. */
export function GapChart({ gap, counts, clusters, names, height }: GapProps) {
  const bins = counts.length / 2;
  const totals = range(bins).map((bin) => counts[bin] + counts[bins + bin]);
  const [from, to] = [gap.first, gap.second].map((end) => clusterName(names, end));
  function draw(width: number) {
    const [step, ground] = [width / bins, height - 22];
    const tall = scaleLinear([0, max(totals) || 1], [0, ground - 2]);
    const bar = (top: number, bin: number, count: number) =>
      `M${bin * step + 0.5},${ground - tall(top)}h${step - 1}v${tall(count)}h${1 - step}Z`;
    const bars = [
      totals.map((_, bin) => bar(counts[bin], bin, counts[bin])),
      totals.map((total, bin) => bar(total, bin, counts[bins + bin])),
    ];
    return [gap.first, gap.second].map((cluster, end) => (
      <g text-anchor="middle">
        <path d={bars[end].join("")} fill={clusterColour(clusters.colours[cluster])} />
        <g transform={at((width * (1 + 2 * end)) / 4, ground + 0.5)}>
          <path d={`M${-width / 4},0h${width / 2}M0,0v6`} stroke="var(--edge)" />
          <text y={18}>{fitText(end ? to : from, width / 2 - 8)}</text>
        </g>
      </g>
    ));
  }
  const label = `Rows at each step from ${from} to ${to}: ${totals.join(", ")}.`;
  return <Drawing view="gap" label={label} height={height} draw={draw} />;
}

const [HEAD, ROW, FOOT] = [34, 28, 42];
const { trusted, stable, highlyStable } = STABILITY;
const ZONES = [
  { from: 0, to: trusted, words: ["not to be", "trusted"] },
  { from: trusted, to: stable, words: ["partly", "stable"] },
  { from: stable, to: highlyStable, words: ["stable"] },
  { from: highlyStable, to: 1, words: ["highly", "stable"] },
];

/** Each cluster's stability, against Hennig's thresholds. */
export function StabilityChart(props: ClusterProps & { stability: (number | null)[] }) {
  const { stability, clusters, names } = props;
  const colour = (cluster: number) => clusterColour(clusters.colours[cluster]);
  const bottom = HEAD + stability.length * ROW;
  function draw(width: number) {
    const labels = stability.map((_, index) => fitText(clusterName(names, index), width / 4));
    const left = widestOf(labels) + 10;
    const box = { x: left, y: HEAD, width: width - left - 34, height: bottom - HEAD };
    const x = scaleLinear([0, 1], [left, left + box.width]);
    const isNarrow = box.width < 350;
    const ticks = isNarrow ? [0, trusted, highlyStable, 1] : [0, trusted, stable, highlyStable, 1];
    // Between its neighbours' words there is no room for that of the narrowest zone.
    const hasWords = (zone: number) => !isNarrow || zone !== 2;
    return (
      <>
        {ZONES.map(({ from, to, words }, index) => (
          <g text-anchor="middle" font-size={isNarrow ? 8.5 : undefined}>
            <rect x={x(from)} width={x(to) - x(from) - 1} height={bottom} opacity={0.02 + 0.025 * index} />
            <Text text={hasWords(index) && words} x={x((from + to) / 2)} y={40 - 13 * words.length} muted />
          </g>
        ))}
        <Axis side="bottom" scale={x} box={box} title="Mean overlap (Jaccard)" ticks={ticks} />
        {stability.map((value, index) => (
          <g transform={at(0, HEAD + (index + 0.5) * ROW + 4)} text-anchor="end">
            <text x={left - 8}>{labels[index]}</text>
            <rect x={left} y={-10} width={x(value ?? 0) - left} height={12} fill={colour(index)} />
            <Text text={value?.toFixed(2) ?? "…"} x={width} bold />
          </g>
        ))}
      </>
    );
  }
  const values = stability.map(
    (value, index) => `${clusterName(names, index)} ${value?.toFixed(2) ?? "not known"}`,
  );
  const label = `Stability from 0 to 1: ${values.join(", ")}.`;
  return <Drawing view="stability" label={label} height={bottom + FOOT} draw={draw} />;
}

interface SilhouetteProps extends ClusterProps {
  profile: Float64Array[];
  means: number[];
  mean: number;
}

/** Every row's silhouette, cluster by cluster and from best to worst. */
export function SilhouetteChart({ profile, means, mean, clusters, names }: SilhouetteProps) {
  const rows = sum(profile, ({ length }) => length);
  const space = rows * Math.min(0.012, 0.2 / profile.length);
  const ends = cumsum(profile, ({ length }) => length + space);
  function draw({ x, y, box }: Scales) {
    function cluster(values: Float64Array, index: number) {
      const [start, end] = [x(ends[index] - values.length), x(ends[index])];
      const shape = area<number>((_, row) => start + x(row) - x(0), y(0), y).curve(curveStepAfter);
      const short = `${index + 1}`;
      const texts = [clusterName(names, index), short].flatMap((name) => [
        `${name}: ${means[index].toFixed(2)}`,
        name,
      ]);
      return (
        <g text-anchor="middle">
          <path d={shape([...values, 0]) ?? ""} fill={clusterColour(clusters.colours[index])} />
          <Text text={firstThatFits(texts, end - start)} x={(start + end) / 2} y={box.y + box.height + 16} />
        </g>
      );
    }
    return [profile.map(cluster), <path d={`M${box.x},${y(mean)}h${box.width}`} {...DASHED} />];
  }
  const each = means.map((value, cluster) => `${clusterName(names, cluster)} ${value.toFixed(2)}`);
  const label = `Mean silhouette ${mean.toFixed(2)}: ${each.join(", ")}.`;
  const lowest = Math.min(0, min(profile, (values) => values.at(-1)) ?? 0);
  return (
    <Chart
      view="silhouette"
      label={label}
      height={190}
      x={{ domain: [0, ends.at(-1) ?? 1] }}
      y={{ domain: [lowest, 1] }}
      draw={draw}
    />
  );
}

export interface SweepProps {
  trials: Trial[];
  measure: "spread" | "silhouette" | "agreement" | "groups";
  title: string;
  present: number;
  suggested: number;
  onPick(k: number): void;
}

/** Where to write a dot's value: above it, if there is room. */
const above = (dot: number) => (dot < 24 ? dot + 20 : dot - 10);

const LEAST_TOP = { spread: 1, silhouette: 0.5, agreement: 1, groups: 3 };

/** One measure across the numbers of clusters that were tried. */
export function SweepChart({ trials, measure, title, present, suggested, onPick }: SweepProps) {
  const points = trials.flatMap(({ k, [measure]: value }): Point[] =>
    value === null ? [] : [[k, Number(value.toFixed(2))]],
  );
  // A tap is the only way for a finger to read a value, so it changes nothing else.
  const [read, setRead] = useState<{ k: number; isTouch: boolean } | null>(null);
  function draw({ x, y, box }: Scales) {
    const column = (k: number) => ({ ...box, x: x(k - 0.5), width: x(1) - x(0) });
    const current = points.findIndex(([k]) => k === present);
    const handlers = (k: number) => ({
      onPointerEnter: ({ pointerType }: PointerEvent) => setRead({ k, isTouch: pointerType === "touch" }),
      onPointerLeave: () => read?.isTouch || setRead(null),
      onClick: () => read?.isTouch || onPick(k),
    });
    return (
      <>
        <rect {...column(suggested)} fill="var(--accent)" opacity={0.12} />
        <Series
          dots={points.map(([k, value]) => [x(k), y(value)])}
          current={current}
          isHollow={(dot) => dot === current}
        />
        {points.map(([k, value]) => (
          <g text-anchor="middle" cursor="pointer" {...handlers(k)}>
            <rect {...column(k)} fill="transparent" />
            {read?.k === k && (
              <Text class="reading" text={`${value}`} x={x(k)} y={above(y(value))} bold halo />
            )}
          </g>
        ))}
      </>
    );
  }
  const values = points.map(([, value]) => value);
  return (
    <Chart
      view="sweep"
      label={`${title}: ${points.map(([k, value]) => `${value} at k = ${k}`).join(", ")}.`}
      height={150}
      x={{ title: "Clusters (k)", domain: [1.5, (trials.at(-1)?.k ?? 2) + 0.5], whole: true }}
      y={{
        domain: [Math.min(0, ...values), Math.max(LEAST_TOP[measure], ...values)],
        whole: measure === "groups",
      }}
      draw={draw}
    />
  );
}
