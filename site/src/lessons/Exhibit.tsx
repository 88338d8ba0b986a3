// The page's state, and a figure as it stands in a lesson: with its caption, Reset and Embed.
import { computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { EmbedDialog } from "../embed/share/EmbedDialog";
import { engine } from "../engine/client";
import { Button } from "../panels/controls";
import { parseAddress } from "./address";
import { FIGURES, type FigureName } from "./catalogue";
import { LessonFigure } from "./LessonFigure";
import type { Settings } from "./settings";
import type { State } from "./useLesson";

export const address = signal(parseAddress(location.hash));
export const lesson = computed(() => FIGURES[address.value.figure].lesson);
const states = signal<Partial<Record<FigureName, State>>>({});

/** The least settled state among the figures on show. */
export const pageState = computed(() => {
  if (engine.status.value.state === "failed") return "error";
  const all = Object.values(states.value);
  return (
    (["error", "loading", "working", "ready"] as const).find((state) => all.includes(state)) ?? "loading"
  );
});

export function Exhibit({ name, children }: { name: FigureName; children: ComponentChildren }) {
  const [embedding, setEmbedding] = useState(false);
  const [resets, setResets] = useState(0);
  const settings = address.value.settings[name] ?? {};
  const change = (own: Settings) => {
    address.value = { figure: name, settings: { ...address.value.settings, [name]: own } };
  };
  function reset() {
    setResets(resets + 1);
    change({});
  }
  const report = (state?: State) => {
    states.value = { ...states.peek(), [name]: state };
  };
  useEffect(() => () => report(), []);

  const [presenting, setPresenting] = useState(false);
  const figure = useRef<HTMLElement>(null);
  /** For a projector: the figure keeps its layout and is magnified, text and all. */
  function present() {
    const element = figure.current as HTMLElement;
    if (presenting) return document.exitFullscreen();
    const { offsetWidth: width, offsetHeight: height } = element;
    element.style.setProperty("--window-height", `${innerHeight}px`);
    element.style.setProperty("--width", `${width}px`);
    element.style.setProperty("--zoom", `${0.94 * Math.min(screen.width / width, screen.height / height)}`);
    element.onfullscreenchange = () => setPresenting(document.fullscreenElement === element);
    return element.requestFullscreen();
  }

  const { title } = FIGURES[name];
  const tool = (label: string, onClick: () => void, kind = "") => (
    <Button label={label} class={`quiet ${kind}`} aria-label={`${label}: ${title}`} onClick={onClick} />
  );
  return (
    <figure ref={figure} class="exhibit" data-figure={name} aria-label={title}>
      <LessonFigure name={name} settings={settings} resets={resets} onChange={change} onState={report} />
      <figcaption class="row">
        <span class="help">{children}</span>
        {document.fullscreenEnabled &&
          tool(presenting ? "Leave full screen" : "Full screen", present, "present")}
        {tool("Reset", reset)}
        {tool("Embed", () => setEmbedding(true), "embed")}
        {embedding && <EmbedDialog lesson={name} settings={settings} onClose={() => setEmbedding(false)} />}
      </figcaption>
    </figure>
  );
}
