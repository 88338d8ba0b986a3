import { type ScaleLinear, scaleLinear } from "d3";
import type { ComponentChildren } from "preact";
import { clusterColour } from "../../views/palette";
import { Stage } from "../Stage";

interface Axis {
  /** An x axis with no title has no ticks either. */
  title?: string;
  domain: [number, number];
  /** Lets an x axis have ticks that are not whole numbers. */
  fractional?: boolean;
}

export interface Scales {
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
}

interface ChartProps {
  view?: string;
  label: string;
  x: Axis;
  y: Axis;
  children(scales: Scales): ComponentChildren;
}

const DIGIT_PX = 7.5;

/** Axes for the lessons' small charts. */
export function Chart({ view = "chart", label, x: across, y: up, children }: ChartProps) {
  function draw(width: number, height: number) {
    const bottom = height - (across.title ? 36 : 22);
    const count = Math.max(2, height / 60);
    const y = scaleLinear(up.domain, [bottom, 28]).nice(count);
    const left = 8 + DIGIT_PX * Math.max(...y.ticks(count).map((tick) => y.tickFormat(count)(tick).length));
    const x = scaleLinear(across.domain, across.title ? [left + 10, width - 20] : [left, width]);
    return (
      <>
        <g class="axes">
          <text class="title" y={12}>
            {up.title}
          </text>
          {y.ticks(count).map((tick) => (
            <g key={tick} transform={`translate(0,${y(tick)})`}>
              <path d={`M${left},0H${width}`} />
              <text x={left - 6} dy="0.32em" text-anchor="end">
                {y.tickFormat(count)(tick)}
              </text>
            </g>
          ))}
          {across.title && (
            <g transform={`translate(0,${bottom})`} text-anchor="middle">
              {x
                .ticks(width / (across.fractional ? 80 : 45))
                .filter((tick) => across.fractional || Number.isInteger(tick))
                .map((tick) => (
                  <text key={tick} x={x(tick)} y={16}>
                    {tick}
                  </text>
                ))}
              <text class="title" x={(left + width) / 2} y={32}>
                {across.title}
              </text>
            </g>
          )}
        </g>
        {children({ x, y })}
      </>
    );
  }
  return (
    <Stage view={view} label={label}>
      {draw}
    </Stage>
  );
}

interface SeriesProps extends Scales {
  values: readonly number[];
  /** Their x: 1, 2, 3 and so on, unless given. */
  at?: readonly number[];
  current?: number;
  /** Leaves every other dot hollow, from the first. */
  alternate?: boolean;
  colour?: number;
  name?: string;
}

export function Series({ x, y, values, at, current, alternate, colour, name }: SeriesProps) {
  const dots = values.map((value, index) => [x(at?.[index] ?? index + 1), y(value)]);
  if (!dots.length) return null;
  return (
    <g class="series" style={{ color: colour === undefined ? "var(--accent)" : clusterColour(colour) }}>
      <path d={`M${dots.join("L")}`} />
      {dots.map((dot, index) => (
        <circle
          key={index}
          class={alternate && index % 2 === 0 ? "hollow" : undefined}
          transform={`translate(${dot})`}
          r={index === current ? 5.5 : 3}
        />
      ))}
      {name && (
        <text transform={`translate(${dots.at(-1)})`} x={8} dy="0.35em">
          {name}
        </text>
      )}
    </g>
  );
}
