// For clusters of texts: each one's words, and its typical texts.
import { useMemo } from "preact/hooks";
import { selectedCounts } from "../clusters";
import { Name, Size } from "./ProfileTable";
import type { DescribeProps } from "./props";

export function TopicList(props: DescribeProps) {
  const { description, analysis, selection } = props;
  const selected = useMemo(() => selectedCounts(analysis, selection), [analysis, selection]);
  return (
    <ol class="describe-topics">
      {description.clusters.map(({ topic }, cluster) => (
        <li key={cluster}>
          <Name {...props} cluster={cluster} />
          <Size {...props} cluster={cluster} selected={selected[cluster]} />
          <p dir="auto">{topic?.words.join(" · ") || "No word sets these texts apart."}</p>
          {topic?.texts.map((text) => (
            <blockquote key={text} dir="auto">
              {text}
            </blockquote>
          ))}
        </li>
      ))}
    </ol>
  );
}
