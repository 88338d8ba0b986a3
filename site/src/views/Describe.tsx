// What each cluster is like: its topic, its profile, or the rules. On screen it is HTML, so that it can be read
// cell by cell; on paper it is SVG.
import { useImperativeHandle, useState } from "preact/hooks";
import { Segments, Select } from "../panels/controls";
import type { Description } from "../protocol";
import { Name } from "./describe/ClusterMark";
import { ProfileTable } from "./describe/ProfileTable";
import { profileOnPaper, rulesOnPaper, topicsOnPaper } from "./describe/paper";
import { type DescribeProps, shadeStyle } from "./describe/props";
import { RuleList } from "./describe/RuleList";
import { counted } from "./numbers";
import type { PageSize, ResultProps } from "./view";

const PARTS = {
  Topics: { OnScreen: TopicList, onPaper: topicsOnPaper },
  Profile: { OnScreen: ProfileTable, onPaper: profileOnPaper },
  Rules: { OnScreen: RuleList, onPaper: rulesOnPaper },
};
type Part = keyof typeof PARTS;

/** Texts have no rules, and a profile only of their other columns. */
function partsOf({ analysis, description }: DescribeProps): Part[] {
  if (!analysis.topics.length) return ["Profile", "Rules"];
  return description.lines.length ? ["Topics", "Profile"] : ["Topics"];
}

export function Describe({
  analysis,
  names,
  answer: description,
  onDisplay,
  toSvg,
}: ResultProps & { answer: Description }) {
  const props = { analysis, names, description };
  const parts = partsOf(props);
  const [chosen, choose] = useState(parts[0]);
  const part = parts.includes(chosen) ? chosen : parts[0];
  const { OnScreen, onPaper } = PARTS[part];
  useImperativeHandle(toSvg ?? null, () => (page: PageSize) => onPaper(props, page.title));
  return (
    <div class="describe">
      <div class="row">
        <Segments<Part> label="Describe by" options={parts} value={part} onChange={choose} />
        {part === "Profile" && (
          <>
            <Select
              label="Statistic"
              options={description.statistics}
              value={description.statistic}
              onChange={(statistic) => onDisplay({ statistic })}
            />
            <small class="describe-key describe-quiet">
              Below average{" "}
              <span style={{ background: `linear-gradient(to right, ${[-1, 0, 1].map(shadeStyle)})` }} />{" "}
              Above
            </small>
          </>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it */}
      <section key={part} class="describe-body" tabIndex={0} aria-label={`${part} of the clusters`}>
        <OnScreen {...props} />
        {part === "Profile" && <p class="help">{description.caption}</p>}
      </section>
    </div>
  );
}

/** For clusters of texts: each one's words, and its typical texts. */
function TopicList(props: DescribeProps) {
  return (
    <ol class="describe-topics plain tiles">
      {props.description.clusters.map(({ topic, size }, cluster) => (
        <li>
          <Name {...props} cluster={cluster} />
          <span class="describe-size">{counted(size, props.analysis.noun)}</span>
          <div dir="auto">{topic?.words.join(" · ") || "No word sets these texts apart."}</div>
          {topic?.texts.map((text) => (
            <blockquote class="help" dir="auto">
              {text}
            </blockquote>
          ))}
        </li>
      ))}
    </ol>
  );
}
