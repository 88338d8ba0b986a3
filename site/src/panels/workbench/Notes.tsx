import type { Analysis, Receipt } from "../../protocol";
import { counted, formatCount } from "../../views/numbers";

const MOST_SHARES = 8;

export function summary({ rows, row_count, clusters, noun }: Analysis): string {
  const share = rows.length < row_count ? `${formatCount(rows.length)} of ` : "";
  const noise = clusters.noise ? `, but for ${counted(clusters.noise, "unusual one")}` : "";
  return `${share}${counted(row_count, noun)} in ${counted(clusters.count, "cluster")}${noise}.`;
}

/** What was assumed, and the receipt for what was done to the table. */
export function Notes({ analysis }: { analysis: Analysis }) {
  const { receipt, notes } = analysis;
  const { features } = receipt;
  const areAlike = features.every(
    ({ share, filled, logged }) => Math.abs(share - features[0].share) < 1e-6 && !filled && !logged,
  );
  return (
    <div class="notes">
      <section class="stack" aria-labelledby="notes-title">
        <h2 id="notes-title">What was done to the table</h2>
        <ul class="field">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
        <p class="help">
          In order: {receipt.steps.join(" ")}
          {areAlike && features.length > 1 && " Each has the same share of the distance."}
        </p>
      </section>
      {!areAlike && features.length > 1 && <Shares features={features} />}
    </div>
  );
}

function Shares({ features }: Pick<Receipt, "features">) {
  const ranked = features.toSorted((a, b) => Math.round(1000 * b.share) - Math.round(1000 * a.share));
  const listed = ranked.length > MOST_SHARES + 1 ? ranked.slice(0, MOST_SHARES) : ranked;
  const rest = ranked.slice(listed.length);
  const percent = (share: number) => `${(100 * share).toFixed(share < 0.01 ? 1 : 0)}%`;
  return (
    <section class="stack" aria-labelledby="shares-title">
      <h2 id="shares-title">Each column’s share of the distance</h2>
      <table class="shares">
        <tbody>
          {listed.map(({ name, share, filled, logged, weight }) => (
            <tr key={name}>
              <th scope="row" class="clip" title={name}>
                {name}{" "}
                <span class="help">
                  {[logged && "log", weight !== 1 && `× ${weight}`, filled && `${formatCount(filled)} filled`]
                    .filter(Boolean)
                    .join(", ")}
                </span>
              </th>
              <td>
                <div class="share" style={{ width: `${100 * share}%` }} />
              </td>
              <td>{percent(share)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {rest.length > 0 && (
        <p class="help">
          {counted(rest.length, "other column")}: at most {percent(rest[0].share)} each.
        </p>
      )}
    </section>
  );
}
