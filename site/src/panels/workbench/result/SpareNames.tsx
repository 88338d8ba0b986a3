import type { SpareName } from "../../../protocol";
import { describeSpareNames } from "../../../state/names";
import { resolveSpareName } from "../../../state/workbench";

interface SpareNamesProps {
  spares: readonly SpareName[];
  /** The clusters that could take one. */
  unnamed: readonly number[];
  disabled: boolean;
}

/** Names that match no cluster of this result. Each returns by itself when its cluster does. */
export function SpareNames({ spares, unnamed, disabled }: SpareNamesProps) {
  return (
    <div class="notice stack spare-names">
      <p role="status">
        {describeSpareNames(spares)}{" "}
        {spares.length > 1
          ? "They are kept until their clusters return."
          : "It is kept until its cluster returns."}
      </p>
      {spares.map(({ text }, index) => (
        <select
          key={`${index} ${text}`}
          aria-label={`What to do with the name ${text}`}
          value=""
          disabled={disabled}
          onChange={({ currentTarget: { value } }) =>
            resolveSpareName(index, value === "discard" ? undefined : Number(value))
          }
        >
          <option value="" disabled>
            Use “{text}”…
          </option>
          {unnamed.map((cluster) => (
            <option key={cluster} value={cluster}>
              for cluster {cluster + 1}
            </option>
          ))}
          <option value="discard">Discard it</option>
        </select>
      ))}
    </div>
  );
}
