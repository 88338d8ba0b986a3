// For clusters of texts: each one's words, and its typical texts.
import { counted } from "../numbers";
import { Name } from "./ClusterMark";
import type { DescribeProps } from "./props";

export function TopicList(props: DescribeProps) {
  return (
    <ol class="describe-topics">
      {props.description.clusters.map(({ topic, size }, cluster) => (
        <li key={cluster}>
          <Name {...props} cluster={cluster} />
          <span class="describe-size">{counted(size, "row")}</span>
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
