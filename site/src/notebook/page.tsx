// The page inside the widget's frame: the workbench's own state and panels, on a table that the kernel holds.
import "../styles/base.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { engine } from "../engine/client";
import { connectKernel } from "../engine/kernel";
import { select, selection } from "../state/selection";
import { same } from "../state/values";
import { session } from "../state/workbench";
import { newWorkspace } from "../state/workspace";
import type { Opening, Report, State } from "./messages";
import { Notebook } from "./Notebook";

/** Tells Python what is on the screen, whenever that is not what it last heard. */
function reportState(opening: State, report: (message: Report) => void): void {
  let told: State | undefined;
  effect(() => {
    const [shown, flags] = [session.shown.value, selection.value];
    if (!shown || shown.settling) return;
    const choices = { recipe: shown.subject.recipe, display: shown.display, names: shown.naming.names };
    if (!told) {
      told = opening;
      if (opening.selected.length) return select(opening.selected);
    }
    const selected = flags ?? (told.selected.length ? new Uint8Array() : told.selected);
    if (same(choices, told.choices) && selected === told.selected) return;
    told = { choices, selected };
    // Through JSON, which drops the choices that are undefined.
    report({ state: { choices: JSON.parse(JSON.stringify(choices)), selected: selected.slice() } });
  });
}

function open({ data: opening, ports: [kernel, reports], source }: MessageEvent<Opening>): void {
  if (source !== parent) return;
  removeEventListener("message", open);
  const report = (message: Report) => reports.postMessage(message);
  new ResizeObserver(([{ contentRect }]) => {
    // A notebook hides the cells that are out of sight.
    if (contentRect.width) report({ height: Math.ceil(contentRect.height) });
  }).observe(document.body);
  effect(() => {
    document.documentElement.dataset.state = session.state.value;
  });
  reportState(opening, report);

  engine.use(connectKernel(kernel));
  const file = new File([opening.file.content], opening.file.name);
  session.dispatch({ type: "arrive", work: newWorkspace({ file }, opening.choices), arrival: "address" });
  render(<Notebook />, document.body);
}

addEventListener("message", open);
