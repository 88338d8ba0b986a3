import type { Frame } from "../../protocol";
import { Chart, Series } from "./Chart";

/** E after each of the first `shown` frames. The axes are those of the whole run, so they hold still. */
export function ObjectiveChart({ frames, shown }: { frames: Frame[]; shown: number }) {
  const objectives = frames.map(({ objective }) => objective ?? 0);
  const values = objectives.slice(0, Math.max(0, shown));
  const spelled = values.map((value) => value.toFixed(1));
  return (
    <div class="objective">
      <p>
        <span>
          <var>E</var> = <b>{spelled.at(-1) ?? "–"}</b>
        </span>
        <span class="aside" aria-hidden="true">
          ○ assign&ensp;● update
        </span>
      </p>
      <Chart
        view="objective"
        label={`E after each step: ${spelled.join(", ") || "none yet"}`}
        x={{ title: "Step", domain: [1, Math.max(8, objectives.length)] }}
        y={{ title: "Sum of squared distances to centroids", domain: [0, objectives[0] || 1] }}
      >
        {(scales) => <Series {...scales} values={values} current={values.length - 1} alternate />}
      </Chart>
    </div>
  );
}
