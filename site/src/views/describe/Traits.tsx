import type { Profile } from "../../protocol";
import "./describe.css";

/** The few things that set a cluster apart. */
export function Traits({ traits, markers, topic, lines = 3 }: Profile & { lines?: number }) {
  const lead =
    topic?.words.join(", ") ||
    markers
      .slice(0, 2 * lines)
      .map(({ name }) => name.slice(0, 30))
      .join(", ");
  return (
    <ul class="traits">
      {lead && <li dir="auto">{topic ? lead : `Markers: ${lead}`}</li>}
      {traits.slice(0, lead ? lines - 1 : lines).map(({ own, overall, effect, is_feature }) => (
        <li style={{ listStyleType: effect > 0 ? '"↑ "' : '"↓ "' }}>
          {own}{" "}
          <span class="describe-quiet">
            (overall {overall}
            {!is_feature && "; not clustered on"})
          </span>
        </li>
      ))}
    </ul>
  );
}
