// The profile table, the topics and the rules as drawings.
import { max } from "d3";
import type { ComponentChildren } from "preact";
import type { DescribedLine } from "../../protocol";
import { onPaper } from "../frame/paper";
import { counted, formatShare } from "../numbers";
import { clusterColour, symbolPath } from "../palette";
import { at, rounded } from "../parts/geometry";
import { Text } from "../parts/marks";
import { BOLD, fitText, LINE, textWidth, widestOf, wrapped } from "../parts/text";
import {
  type DescribeProps,
  describedName,
  histogramPath,
  lineTitle,
  rulesByCluster,
  sectionsOf,
  shadeColour,
} from "./props";

const [ROW, PAD] = [20, 6];
const [WIDEST_TITLE, TEXT_WIDTH] = [420, 720];

export function profileOnPaper(props: DescribeProps, title?: string): SVGSVGElement {
  const { clusters, lines, row_count, caption, notes } = props.description;
  const count = clusters.length + 1;
  const extents = max(lines, (line) => textWidth(line.histograms?.extent ?? "", 9)) ?? 0;
  const left = Math.max(100, Math.min(WIDEST_TITLE, widestOf(lines.map(lineTitle))) + extents + 3 * PAD);
  const figures = max(lines, ({ texts }) => widestOf(texts)) ?? 0;
  const names = [...clusters.map((_, cluster) => describedName(props, cluster)), "All"];
  const word = Math.min(160, widestOf(names.join(" ").split(" ")));
  const step = Math.ceil(Math.max(count > 7 ? 84 : 112, figures + 50, BOLD * word + 23));
  const headings = names.map((name) => wrapped(name, (step - 22) / BOLD, 6));
  const top = ((max(headings, ({ length }) => length) ?? 1) + 1) * LINE + PAD;
  const width = left + count * step;

  function heading(text: string[], place: number) {
    const [colour, isAll] = [props.analysis.clusters.colours[place], place === clusters.length];
    const size = counted(isAll ? row_count : clusters[place].size, props.analysis.noun);
    return (
      <g transform={at(left + place * step + PAD + (isAll ? 0 : 13), top - PAD - text.length * LINE)}>
        {!isAll && <path transform={at(-9, -4)} d={symbolPath(colour, 56)} fill={clusterColour(colour)} />}
        <Text text={text} bold />
        <Text text={size} y={text.length * LINE} muted />
      </g>
    );
  }
  function cell({ texts, shades, histograms }: DescribedLine, place: number) {
    const shade = shades[place] ?? 0;
    const strength = rounded(Math.abs(shade));
    const bars = histograms && histogramPath(histograms, place, count, step - figures - 3 * PAD, ROW - 6);
    return (
      <g transform={at(left + place * step, 0)}>
        <rect y={-14} width={step - 2} height={ROW - 1} fill={shadeColour(shade)} opacity={strength} />
        {bars && <path d={bars} transform={at(PAD, -12)} opacity={0.5} />}
        <Text text={texts[place]} x={step - PAD - 2} anchor="end" />
      </g>
    );
  }
  const rows = sectionsOf(lines).flatMap(([section, some]): ComponentChildren[] => [
    <Text text={section} bold muted />,
    ...some.map((line) => (
      <>
        <text>{fitText(lineTitle(line), WIDEST_TITLE)}</text>
        <Text text={line.histograms?.extent} x={left - PAD} anchor="end" size={9} muted />
        {line.texts.map((_, place) => cell(line, place))}
      </>
    )),
  ]);
  const [bottom, foot] = [top + rows.length * ROW, wrapped([caption, ...notes].join(" "), width, 6)];
  const marks = (
    <>
      {headings.map(heading)}
      <path d={`M0,${top}H${width}M0,${bottom + 1}H${width}`} stroke="var(--edge)" />
      {rows.map((row, index) => (
        <g transform={at(0, top + index * ROW + 14)}>{row}</g>
      ))}
      <Text text={foot} y={bottom + 4 + LINE} muted />
    </>
  );
  const description = `A table of ${counted(clusters.length, "cluster")} by ${counted(lines.length, "column")}. ${caption}`;
  return onPaper({ width, height: bottom + PAD + foot.length * LINE, title, description }, () => ({ marks }));
}

export function topicsOnPaper(props: DescribeProps, title?: string): SVGSVGElement {
  const sections = props.description.clusters.map(({ size, topic }, cluster) => [
    `${describedName(props, cluster)} (${counted(size, props.analysis.noun)})`,
    topic?.words.join(" · ") ?? "",
    ...(topic?.texts ?? []).map((text) => `“${text}”`),
  ]);
  return textOnPaper(
    sections,
    `The words and typical texts of ${counted(sections.length, "cluster")}.`,
    title,
  );
}

export function rulesOnPaper(props: DescribeProps, title?: string): SVGSVGElement {
  const { notes } = props.description.rules;
  const sections = rulesByCluster(props).map(([cluster, some]) => [
    describedName(props, cluster),
    ...some.map(({ conditions, coverage }, index) => {
      const covers = coverage === null ? "" : ` (covers ${formatShare(coverage)})`;
      return `${index ? "or" : "If"} ${conditions.join(" and ") || "any row"}${covers}`;
    }),
  ]);
  return textOnPaper([["Rules", ...notes], ...sections], notes.join(" "), title);
}

/** Each section is a heading and its paragraphs. */
function textOnPaper(sections: string[][], description: string, title?: string): SVGSVGElement {
  let height = 0;
  const marks = sections.flatMap((texts) =>
    texts.map((text, index) => {
      const [lines, y] = [wrapped(text, TEXT_WIDTH, 6), height + LINE];
      height += LINE * (index === texts.length - 1 ? lines.length + 1 : lines.length);
      return <Text text={lines} y={y} bold={!index} />;
    }),
  );
  return onPaper({ width: TEXT_WIDTH, height, title, description }, () => ({ marks }));
}
