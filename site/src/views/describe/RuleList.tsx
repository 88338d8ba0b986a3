import { formatShare } from "../numbers";
import { Name } from "./ClusterMark";
import { type DescribeProps, rulesByCluster } from "./props";

const ABOUT = "Each rule covers a share of those rows, and is right for a share of the rows that it covers.";

const score = (share: number | null) => (share === null ? "–" : formatShare(share));

/** A percentage of a handful of rows would claim too much. */
const accuracyText = (share: number | null, rows: number) =>
  share !== null && rows < 10 ? `${Math.round(share * rows)} of ${rows}` : score(share);

export function RuleList(props: DescribeProps) {
  const { rules, notes, held_out } = props.description.rules;
  return (
    <div class="describe-rules">
      <p>
        {notes.join(" ")} <span class="describe-quiet">{held_out > 0 && ABOUT}</span>
      </p>
      {rules.length > 0 && (
        <table>
          <thead class="describe-quiet">
            <tr>
              <th scope="col">A row is in the cluster if</th>
              <th scope="col">Covers</th>
              <th scope="col">Right</th>
            </tr>
          </thead>
          {rulesByCluster(props).map(([cluster, some]) => (
            <tbody>
              <tr>
                <th scope="rowgroup" colSpan={3}>
                  <Name {...props} cluster={cluster} />
                </th>
              </tr>
              {some.map(({ conditions, coverage, accuracy }, index) => (
                <tr>
                  <td>
                    {index > 0 && <i class="describe-quiet">or </i>}
                    {conditions.map((text, place) => [
                      place > 0 && <i class="describe-quiet"> and </i>,
                      text,
                    ])}
                    {!conditions.length && "it is any row"}
                  </td>
                  <td>{score(coverage)}</td>
                  <td>{accuracyText(accuracy, Math.round((coverage ?? 0) * held_out))}</td>
                </tr>
              ))}
            </tbody>
          ))}
        </table>
      )}
    </div>
  );
}
