// What each cluster is like: the profile table, or the rules. On screen it is HTML, so that it can be read
// cell by cell and typed in; on paper it is SVG.
import { render } from "preact";
import { useState } from "preact/hooks";
import { ProfileTable } from "./describe/ProfileTable";
import { profileOnPaper, topicsOnPaper } from "./describe/paper";
import { type DescribeProps, shadeStyle } from "./describe/props";
import { RuleList } from "./describe/RuleList";
import { TopicList } from "./describe/TopicList";
import type { SavableView } from "./view";
import "./describe/describe.css";

type Part = "Topics" | "Profile" | "Rules";

/** Texts have no rules, and a profile only of their other columns. */
function partsOf({ analysis, description }: DescribeProps): Part[] {
  if (!analysis.topics.length) return ["Profile", "Rules"];
  return description.lines.length ? ["Topics", "Profile"] : ["Topics"];
}

function Describe(props: DescribeProps) {
  const { description, names, onRename, onStatistic } = props;
  const [chosen, setPart] = useState<Part>();
  const parts = partsOf(props);
  const part = parts.find((each) => each === chosen) ?? parts[0];
  const suggestions = description.clusters.map((each, cluster) =>
    names[cluster] ? "" : each.suggested_name,
  );
  const useAll = () => {
    for (const [cluster, name] of suggestions.entries()) if (name) onRename?.(cluster, name);
  };
  return (
    <div class="describe">
      <div class="describe-head">
        <fieldset class="describe-parts" aria-label="Describe by">
          {parts.map((each) => (
            <button key={each} type="button" aria-pressed={part === each} onClick={() => setPart(each)}>
              {each}
            </button>
          ))}
        </fieldset>
        {part === "Profile" && onStatistic && (
          <select
            aria-label="Statistic"
            value={description.statistic}
            onChange={(event) => onStatistic(event.currentTarget.value)}
          >
            {description.statistics.map(([name, title]) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        )}
        {part === "Profile" && (
          <span class="describe-key">
            Below the whole
            <span style={{ background: `linear-gradient(to right, ${[-1, 0, 1].map(shadeStyle)})` }} />
            Above
          </span>
        )}
        {part !== "Rules" && onRename && suggestions.some(Boolean) && (
          <button type="button" class="describe-link" onClick={useAll}>
            Use the suggested names
          </button>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it */}
      <section key={part} class="describe-body" tabIndex={0} aria-label={`${part} of the clusters`}>
        {part === "Topics" && <TopicList {...props} />}
        {part === "Profile" && (
          <>
            <ProfileTable {...props} />
            <p class="describe-notes">{description.caption}</p>
          </>
        )}
        {part === "Rules" && <RuleList {...props} />}
      </section>
    </div>
  );
}

export function mountDescribe(root: HTMLElement): SavableView<DescribeProps> {
  let props: DescribeProps;
  root.dataset.view = "describe";
  const holder = root.appendChild(document.createElement("div"));
  return {
    update(next) {
      props = next;
      render(<Describe {...props} />, holder);
    },
    toSvg: () => (props.analysis.topics.length ? topicsOnPaper : profileOnPaper)(props),
    destroy() {
      render(null, holder);
      holder.remove();
      delete root.dataset.view;
    },
  };
}
