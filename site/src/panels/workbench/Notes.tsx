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

const treatment = ({ logged, weight, filled }: Receipt["features"][number]) =>
  [logged && "log", weight !== 1 && `× ${weight}`, filled && `${formatCount(filled)} filled`]
    .filter(Boolean)
    .join(", ");

function Shares({ features }: Pick<Receipt, "features">) {
  const ranked = features.toSorted((a, b) => Math.round(1000 * b.share) - Math.round(1000 * a.share));
  const listed = ranked.length > MOST_SHARES + 1 ? ranked.slice(0, MOST_SHARES) : ranked;
  const rest = ranked.slice(listed.length);
  const percent = (share: number) => `${(100 * share).toFixed(share < 0.01 ? 1 : 0)}%`;
  return (
    <section class="stack" aria-labelledby="shares-title">
      <h2 id="shares-title">Each column’s share of the distance</h2>
      <ul class="plain field shares">
        {listed.map((feature) => (
          <li key={feature.name}>
            <span class="clip" title={feature.name}>
              {feature.name} <span class="help">{treatment(feature)}</span>
            </span>
            <progress value={feature.share} aria-hidden="true" />
            {percent(feature.share)}
          </li>
        ))}
      </ul>
      {rest.length > 0 && (
        <p class="help">
          {counted(rest.length, "other column")}: at most {percent(rest[0].share)} each.
        </p>
      )}
    </section>
  );
}
