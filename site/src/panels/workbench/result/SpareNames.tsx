import type { SpareName } from "../../../protocol";
import { describeSpareNames } from "../../../state/names";
import { resolveSpareName } from "../../../state/workbench";
import { Select } from "../../controls";

interface SpareNamesProps {
  spares: readonly SpareName[];
  /** The clusters that could take one. */
  unnamed: readonly number[];
  disabled: boolean;
}

/** Names that match no cluster of this result. Each returns by itself when its cluster does. */
export function SpareNames({ spares, unnamed, disabled }: SpareNamesProps) {
  const takers = unnamed.map((cluster) => [`${cluster}`, `for cluster ${cluster + 1}`] as const);
  return (
    <div class="notice stack spare-names">
      <p role="status">
        {describeSpareNames(spares)}{" "}
        {spares.length > 1
          ? "They are kept until their clusters return."
          : "It is kept until its cluster returns."}
      </p>
      {spares.map(({ text }, index) => (
        <Select<string>
          key={`${index} ${text}`}
          label={`What to do with the name ${text}`}
          value=""
          options={[["", `Use “${text}”…`], ...takers, ["discard", "Discard it"]]}
          disabled={disabled}
          onChange={(value) => resolveSpareName(index, value === "discard" ? undefined : Number(value))}
        />
      ))}
    </div>
  );
}
