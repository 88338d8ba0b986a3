import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Assessment } from "../../protocol";
import { type CheckedResult, EvidenceDialog } from "./EvidenceDialog";
import { Headline } from "./Headline";
import { useCheck } from "./useCheck";

interface VerdictProps extends CheckedResult {
  /** The coarser and finer clusterings to choose among, if Auto found any. */
  levels: ComponentChildren;
  onAssessment(assessment: Assessment | null): void;
}

/** Says what was found, and whether to believe it. It starts by itself, and never holds up other work. */
export function Verdict(props: VerdictProps) {
  const { subject, analysis, names, levels, onAssessment, onAdopt } = props;
  const [tries, setTries] = useState(0);
  const verdict = useCheck("assess.verdict", { ...subject, names }, analysis, {
    detail: JSON.stringify([names, tries]),
  });
  const [open, setOpen] = useState(false);
  const { value, error } = verdict;
  // Before the next paint, so that the figure marks its doubtful rows as the verdict appears.
  useLayoutEffect(() => onAssessment(value ?? null), [value]);

  const remedy = value?.remedies[0];
  const done = value?.done || error !== undefined;
  return (
    <section
      class="verdict"
      aria-label="Verdict"
      data-verdict={done ? (value?.structure ?? "error") : "working"}
    >
      <Headline verdict={value} waiting={error ? "Could not be checked" : "Checking these clusters…"} />
      <div class="verdict-words">
        <p>{error ?? value?.sentences.join(" ")}</p>
      </div>
      {/* Only the final words are announced, not each refinement. */}
      <span class="visually-hidden" role="status">
        {value?.done && `Verdict: ${value.headline}. ${value.sentences.join(" ")}`}
      </span>
      <p class="help">
        {analysis.auto_sentence && <span class="auto-sentence">{analysis.auto_sentence}</span>}{" "}
        <button type="button" class="link" onClick={() => setOpen(true)}>
          See the evidence
        </button>
      </p>
      <div class="verdict-actions row">
        {error && (
          <button type="button" onClick={() => setTries(tries + 1)}>
            Check again
          </button>
        )}
        {remedy && (
          <button type="button" onClick={() => onAdopt(remedy.change)}>
            {remedy.label}
          </button>
        )}
        {levels || (value && !remedy && !analysis.auto && <Suggestion {...props} />)}
      </div>
      {open && <EvidenceDialog {...props} verdict={verdict} onClose={() => setOpen(false)} />}
    </section>
  );
}

function Suggestion({ subject, analysis, onAdopt }: CheckedResult) {
  const sweep = useCheck("assess.sweep", subject, analysis).value;
  if (!sweep?.natural || sweep.k === analysis.clusters.count) return null;
  return (
    <button type="button" title={sweep.sentence} onClick={() => onAdopt({ k: sweep.k, height: undefined })}>
      Try the suggested k = {sweep.k}
    </button>
  );
}
