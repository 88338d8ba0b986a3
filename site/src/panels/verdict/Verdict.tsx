import { useEffect, useState } from "preact/hooks";
import type { Assessment, Recipe, Sweep } from "../../protocol";
import { type CheckedResult, EvidenceDialog } from "./EvidenceDialog";
import { Headline } from "./Headline";
import { type Pending, useCheck } from "./useCheck";

interface VerdictProps extends CheckedResult {
  onAssessment(assessment: Assessment | null): void;
}

/** Says whether to believe the clusters. It starts by itself, and never holds up other work. */
export function Verdict(props: VerdictProps) {
  const { subject, analysis, names, onAssessment, onAdopt } = props;
  const verdict = useCheck("assess.verdict", { ...subject, names }, analysis, {
    detail: JSON.stringify(names),
  });
  const sweep = useCheck("assess.sweep", subject, analysis);
  const [open, setOpen] = useState(false);
  const { value, error } = verdict;
  useEffect(() => onAssessment(value ?? null), [value]);

  const done = value?.done || error !== undefined;
  return (
    <section
      class="verdict"
      aria-label="Verdict"
      data-verdict={done ? (value?.structure ?? "error") : "working"}
    >
      <div class="verdict-words">
        <Headline verdict={value} waiting={error ? "Could not be checked" : "Checking these clusters…"} />
        <p>{error ?? value?.sentences.join(" ")}</p>
        {/* Only the final words are announced, not each refinement. */}
        <span class="visually-hidden" role="status">
          {value?.done && `Verdict: ${value.headline}. ${value.sentences.join(" ")}`}
        </span>
      </div>
      <div class="verdict-actions">
        <button type="button" onClick={() => setOpen(true)}>
          See the evidence
        </button>
        <Suggestion sweep={sweep} k={analysis.clusters.count} onAdopt={onAdopt} />
      </div>
      {!done && (
        <div class="verdict-progress" style={{ width: `${value ? 20 + 0.8 * value.resamples : 5}%` }} />
      )}
      {open && <EvidenceDialog {...props} verdict={verdict} sweep={sweep} onClose={() => setOpen(false)} />}
    </section>
  );
}

interface SuggestionProps {
  sweep: Pending<Sweep>;
  k: number;
  onAdopt(change: Recipe): void;
}

function Suggestion({ sweep: { value: sweep, error }, k, onAdopt }: SuggestionProps) {
  if (!sweep) return <span class="help">{!error && "Trying other values of k…"}</span>;
  if (!sweep.natural || sweep.k === k) {
    return <span class="help">{sweep.natural ? `k = ${k} is also the suggestion` : sweep.label}</span>;
  }
  return (
    <button
      type="button"
      class="quiet"
      title={sweep.sentence}
      onClick={() => onAdopt({ k: sweep.k, height: undefined })}
    >
      Try the suggested k = {sweep.k}
    </button>
  );
}
