import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../../../engine/client";
import type { Analysis, AutoChoice, Recipe, Scatter, Subject } from "../../../protocol";
import { exactly } from "../../../state/auto";
import { same, without } from "../../../state/values";
import { changeRecipe, session } from "../../../state/workbench";
import { mountThumbnail } from "../../../views/thumbnail";
import { Figure } from "../../Figure";

interface Offer {
  subject: Subject;
  auto: AutoChoice;
}

const isAdopted = (own: Recipe, change: Recipe) =>
  Object.entries(exactly(change)).every(([field, value]) => same(own[field as keyof Recipe], value));
const apartFromMethod = (recipe: Recipe) =>
  Object.entries(without(recipe, Object.keys(exactly({})) as (keyof Recipe)[]))
    .filter(([field]) => field !== "algorithm" && field !== "metric")
    .sort();

/** Auto's runners-up as small pictures. They stay after one is adopted, so that the others can be tried. */
export function AutoChoices(props: { analysis: Analysis | undefined; own: Recipe; isAuto: boolean }) {
  const { analysis, own, isAuto } = props;
  const shown = session.shown.value;
  const latest = useRef<Offer>(undefined);
  if (shown && analysis?.auto && analysis.auto !== latest.current?.auto)
    latest.current = { subject: shown.subject, auto: analysis.auto };
  const offer = latest.current;
  if (!offer?.auto.runners_up.length || !shown || !analysis) return null;
  const isAmongThem =
    offer.subject.data === shown.subject.data &&
    same(apartFromMethod(offer.subject.recipe), apartFromMethod(own)) &&
    offer.auto.runners_up.some(({ change }) => isAdopted(own, change));
  if (!(isAuto ? analysis.auto : isAmongThem)) return null;
  // Points that are still moving would make the pictures shake.
  const drawn = "scatter" in shown.drawing && !shown.settling ? shown.drawing.scatter : undefined;
  return <RunnersUp {...offer} own={own} drawn={drawn} />;
}

/** They take the figure's own points where it has any, and otherwise ask for the scatter's. */
function RunnersUp({ subject, auto, own, drawn }: Offer & { own: Recipe; drawn?: Scatter }) {
  const [fetched, setFetched] = useState<{ auto: AutoChoice; scatter: Scatter }>();
  useEffect(() => {
    if (drawn || fetched?.auto === auto) return;
    const stop = new AbortController();
    // Without their pictures, the runners-up still have their titles.
    engine.call("results.scatter", subject, { signal: stop.signal }).then(
      (scatter) => setFetched({ auto, scatter }),
      () => {},
    );
    return () => stop.abort();
  }, [auto, !drawn]);
  const scatter = drawn ?? (fetched?.auto === auto ? fetched.scatter : undefined);
  return (
    <fieldset class="runners-up">
      <legend class="help">Runners-up. Click one to use it.</legend>
      {auto.runners_up.map(({ title, change, labels }) => (
        <button
          key={title}
          type="button"
          aria-pressed={isAdopted(own, change)}
          onClick={() => changeRecipe(exactly(change))}
        >
          <Figure class="thumbnail" mount={mountThumbnail} props={{ scatter, points: auto.points, labels }} />
          {title.split(", ").map((line) => (
            <span key={line}>{line}</span>
          ))}
        </button>
      ))}
    </fieldset>
  );
}
