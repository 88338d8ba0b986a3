import type { Analysis } from "../protocol";
import { formatCount } from "../views/numbers";

const MOST_COLUMNS = 12;

/** What was left out, filled and scaled, and how much each column counts. */
export function Receipt({ analysis: { receipt, notes } }: { analysis: Analysis }) {
  return (
    <>
      <ul>
        {[...new Set(notes)].map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
      <p class="help">In order: {receipt.steps.join(" ")}</p>
      {receipt.features.length > 0 && (
        <table class="report-receipt">
          {receipt.features.length > MOST_COLUMNS && (
            <caption class="help">The {MOST_COLUMNS} columns that count most.</caption>
          )}
          <tr>
            {["Column", "Share of the distance", "Weight", "Log", "Blanks filled"].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
          {receipt.features.slice(0, MOST_COLUMNS).map(({ name, share, weight, logged, filled }) => (
            <tr key={name}>
              <th scope="row">{name.slice(0, 100)}</th>
              <td>{Number((100 * share).toFixed(6)).toFixed(1)}%</td>
              <td>{weight}</td>
              <td>{logged ? "yes" : "no"}</td>
              <td>{formatCount(filled)}</td>
            </tr>
          ))}
        </table>
      )}
    </>
  );
}
