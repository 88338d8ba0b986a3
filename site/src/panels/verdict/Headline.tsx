import type { Assessment } from "../../protocol";
import "./verdict.css";

/** Two humps, one hump, or a dotted line for a shape that is not known. */
const OUTLINES = {
  groups: "M1,21C6,21 6,4 11,4S15,20 20,20S24,7 29,7S34,21 39,21",
  none: "M1,21C12,21 12,4 20,4S28,21 39,21",
  unknown: "M1,21C9,21 8,9 14,9S20,11 26,9S31,21 39,21",
};

/** The verdict's headline and sentences. */
export function Headline({ verdict, error }: { verdict?: Assessment; error?: string }) {
  const structure = verdict?.structure ?? "unknown";
  return (
    <>
      <h2 class="verdict-headline" data-structure={verdict?.structure}>
        <svg viewBox="0 0 40 24" aria-hidden="true">
          <path d={OUTLINES[structure]} stroke-dasharray={structure === "unknown" ? "0.1 4" : undefined} />
        </svg>
        <span class="visually-hidden">Verdict: </span>
        {verdict?.headline ?? (error ? "Could not be checked" : "Checking these clusters…")}
      </h2>
      <p class="verdict-words">{error ?? verdict?.sentences.join(" ")}</p>
    </>
  );
}
