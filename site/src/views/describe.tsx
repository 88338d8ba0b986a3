// What each cluster is like: the profile table, or the rules. On screen it is HTML, so that it can be read
// cell by cell; on paper it is SVG.
import { render } from "preact";
import { ProfileTable } from "./describe/ProfileTable";
import { profileOnPaper, rulesOnPaper, topicsOnPaper } from "./describe/paper";
import { type DescribeProps, shadeStyle } from "./describe/props";
import { RuleList } from "./describe/RuleList";
import { TopicList } from "./describe/TopicList";
import type { SavableView } from "./view";
import "./describe/describe.css";

const ON_PAPER = { Topics: topicsOnPaper, Profile: profileOnPaper, Rules: rulesOnPaper };
type Part = keyof typeof ON_PAPER;

/** Texts have no rules, and a profile only of their other columns. */
function partsOf({ analysis, description }: DescribeProps): Part[] {
  if (!analysis.topics.length) return ["Profile", "Rules"];
  return description.lines.length ? ["Topics", "Profile"] : ["Topics"];
}

function Describe(props: DescribeProps & { part: Part; setPart(part: Part): void }) {
  const { description, onStatistic, part, setPart } = props;
  return (
    <div class="describe">
      <div class="describe-head">
        <fieldset class="segmented" aria-label="Describe by">
          {partsOf(props).map((each) => (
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
            Below average
            <span style={{ background: `linear-gradient(to right, ${[-1, 0, 1].map(shadeStyle)})` }} />
            Above
          </span>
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
  let chosen: Part | undefined;
  const part = () => partsOf(props).find((each) => each === chosen) ?? partsOf(props)[0];
  function show(next = chosen) {
    chosen = next;
    render(<Describe {...props} part={part()} setPart={show} />, holder);
  }
  return {
    update(next) {
      props = next;
      show();
    },
    toSvg: () => ON_PAPER[part()](props),
    destroy() {
      render(null, holder);
      holder.remove();
      delete root.dataset.view;
    },
  };
}
