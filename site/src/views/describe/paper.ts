// The profile table, the topics and the rules as drawings.
import { groups, max } from "d3";
import { counted, formatShare } from "../numbers";
import { clusterColour, symbolPath } from "../palette";
import { wrapped } from "../parts/labels";
import { fitText, type Group, textWidth } from "../parts/marks";
import { onPaper } from "../save";
import { describedName } from "./ClusterMark";
import { type DescribeProps, histogramPath, lineTitle, sectionsOf, shadeColour } from "./props";

const [ROW, LINE, PAD] = [20, 13, 6];
const WIDEST_TITLE = 420;
/** How much wider bold text is. */
const BOLD = 1.08;

export function profileOnPaper(props: DescribeProps): SVGSVGElement {
  const { description, analysis } = props;
  const { clusters, lines, row_count } = description;
  const count = clusters.length + 1;
  const sections = sectionsOf(lines);
  const extents = max(lines, (line) => textWidth(line.histograms?.extent ?? "", 9)) ?? 0;
  const titles = Math.min(WIDEST_TITLE, max(lines, (line) => textWidth(lineTitle(line))) ?? 0);
  const left = Math.max(100, titles + extents + 3 * PAD);
  const figures = max(lines, ({ texts }) => max(texts, (text) => textWidth(text))) ?? 0;
  const headed = [...clusters.map((_, cluster) => describedName(props, cluster)), "All"];
  const word = Math.min(160, max(headed.join(" ").split(" "), (each) => textWidth(each)) ?? 0);
  const step = Math.ceil(Math.max(count > 7 ? 84 : 112, figures + 50, BOLD * word + 23));
  const headings = headed.map((name) => wrapped(name, (step - 22) / BOLD, 6));
  const top = ((max(headings, ({ length }) => length) ?? 1) + 1) * LINE + PAD;
  const width = left + count * step;
  const caption = wrapped([description.caption, ...description.notes].join(" "), width, 6);
  const bottom = top + (lines.length + sections.length) * ROW;
  const height = bottom + PAD + caption.length * LINE;
  const write = (parent: Group, text: string, x: number, y: number) =>
    parent.append("text").attr("x", x).attr("y", y).text(text);
  const muted = (text: Group) => text.attr("fill", "var(--muted)");

  const about = `A table of ${counted(clusters.length, "cluster")} by ${counted(lines.length, "column")}. ${description.caption}`;
  return onPaper({ width, height, description: about }, ({ svg }) => {
    for (const [place, heading] of headings.entries()) {
      const x = left + place * step + PAD;
      const y = top - PAD - heading.length * LINE;
      const isCluster = place < clusters.length;
      if (isCluster) {
        const colour = analysis.clusters.colours[place];
        const mark = svg.append("path").attr("transform", `translate(${x + 4},${y - 4})`);
        mark.attr("d", symbolPath(colour, 56)).attr("fill", clusterColour(colour));
      }
      const start = isCluster ? x + 13 : x;
      for (const [index, text] of heading.entries())
        write(svg, text, start, y + index * LINE).attr("font-weight", 600);
      write(svg, counted(isCluster ? clusters[place].size : row_count, "row"), start, top - PAD).call(muted);
    }
    for (const y of [top, bottom + 1])
      svg.append("path").attr("d", `M0,${y}H${width}`).attr("stroke", "var(--edge)");

    let y = top;
    for (const [title, some] of sections) {
      write(svg, title, 0, y + 15)
        .attr("font-weight", 600)
        .call(muted);
      y += ROW;
      for (const line of some) {
        const row = svg.append("g").attr("transform", `translate(0,${y})`);
        write(row, fitText(lineTitle(line), WIDEST_TITLE), 0, 14);
        if (line.histograms)
          write(row, line.histograms.extent, left - PAD, 14)
            .attr("text-anchor", "end")
            .attr("font-size", 9)
            .call(muted);
        for (const [place, text] of line.texts.entries()) {
          const cell = row.append("g").attr("transform", `translate(${left + place * step},0)`);
          const shade = line.shades[place] ?? 0;
          const fill = cell
            .append("rect")
            .attr("width", step - 2)
            .attr("height", ROW - 1);
          fill.attr("fill", shadeColour(shade)).attr("fill-opacity", Math.abs(shade).toFixed(2));
          if (line.histograms) {
            const path = histogramPath(line.histograms, place, count, step - figures - 3 * PAD, ROW - 6);
            cell.append("path").attr("d", path).attr("transform", `translate(${PAD},2)`).attr("opacity", 0.5);
          }
          write(cell, text, step - PAD - 2, 14).attr("text-anchor", "end");
        }
        y += ROW;
      }
    }
    for (const [index, text] of caption.entries())
      write(svg, text, 0, bottom + 4 + (index + 1) * LINE).call(muted);
  });
}

export function topicsOnPaper(props: DescribeProps): SVGSVGElement {
  const sections = props.description.clusters.map(({ size, topic }, cluster) => [
    `${describedName(props, cluster)} (${counted(size, "row")})`,
    topic?.words.join(" · ") ?? "",
    ...(topic?.texts ?? []).map((text) => `“${text}”`),
  ]);
  return textOnPaper(sections, `The words and typical texts of ${counted(sections.length, "cluster")}.`);
}

export function rulesOnPaper(props: DescribeProps): SVGSVGElement {
  const { rules, notes } = props.description.rules;
  const sections = groups(rules, ({ cluster }) => (cluster ?? 0) - 1).map(([cluster, some]) => [
    describedName(props, cluster),
    ...some.map(({ conditions, coverage }, index) => {
      const covers = coverage === null ? "" : ` (covers ${formatShare(coverage)})`;
      return `${index ? "or" : "If"} ${conditions.join(" and ") || "any row"}${covers}`;
    }),
  ]);
  return textOnPaper([["Rules", ...notes], ...sections], notes.join(" "));
}

/** Each section is a heading and its paragraphs. */
function textOnPaper(sections: string[][], description: string): SVGSVGElement {
  const width = 720;
  const lines = sections.flatMap((texts) => [
    ...texts.flatMap((text, at) => wrapped(text, width, 6).map((text) => ({ text, weight: at ? 400 : 600 }))),
    { text: "", weight: 400 },
  ]);
  return onPaper({ width, height: lines.length * LINE, description }, ({ svg }) => {
    for (const [index, { text, weight }] of lines.entries())
      svg
        .append("text")
        .attr("y", (index + 1) * LINE)
        .attr("font-weight", weight)
        .text(text);
  });
}
