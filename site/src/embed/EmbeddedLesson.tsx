import { useLayoutEffect, useState } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import { addressFields, formatAddress } from "../lessons/address";
import { FIGURES, isFigure } from "../lessons/catalogue";
import { LessonFigure } from "../lessons/LessonFigure";
import { type Settings, settingsOf } from "../lessons/settings";
import { Button, Problem } from "../panels/controls";
import { ExternalLink } from "./ExternalLink";
import type { EmbeddedProps } from "./props";

export function EmbeddedLesson({ fields, onState, onChange }: EmbeddedProps) {
  const given = Object.fromEntries(fields);
  const [settings, setSettings] = useState(() => settingsOf(given));
  const [resets, setResets] = useState(0);
  const figure = given.lesson || "kmeans";
  const unknown = `There is no lesson called “${figure}”. The lessons are ${Object.keys(FIGURES).join(", ")}.`;
  useLayoutEffect(() => {
    if (!isFigure(figure)) onState?.("error", unknown);
  }, []);
  if (!isFigure(figure)) return <Problem text={unknown} />;

  const addressOf = (own: Settings) => ({ figure, settings: { [figure]: own } });
  function change(own: Settings) {
    setSettings(own);
    onChange?.(addressFields(addressOf(own)));
  }
  function reset() {
    setResets(resets + 1);
    change(settingsOf(given));
  }
  return (
    <>
      <LessonFigure name={figure} settings={settings} resets={resets} onChange={change} onState={onState} />
      <div class="embedded-foot">
        <Button label="Reset" class="link" onClick={reset} />
        <ExternalLink href={siteUrl("learn.html") + formatAddress(addressOf(settings))}>
          Read the lesson
        </ExternalLink>
      </div>
    </>
  );
}
