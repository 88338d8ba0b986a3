// The page inside the widget's frame: the workbench's own state and panels, on a table that the kernel holds.
import "../styles/base.css";
import { effect, signal } from "@preact/signals";
import { render } from "preact";
import { engine } from "../engine/client";
import { connectKernel } from "../engine/kernel";
import { select, selection } from "../state/selection";
import { same } from "../state/values";
import { announceState, session } from "../state/workbench";
import { newWorkspace } from "../state/workspace";
import type { Opening, Report, State } from "./messages";
import { Notebook } from "./Notebook";

/** What Python last heard or said. Null while the screen is catching up with that. */
const agreed = signal<State | null>(null);
let latest: State;

/** Shows the widget's state: at first, and whenever another view of it has changed that. */
async function follow(state: State, file: File): Promise<void> {
  const isNew = !same(state.choices, agreed.peek()?.choices);
  latest = state;
  agreed.value = null;
  if (isNew)
    session.dispatch({ type: "arrive", work: newWorkspace({ file }, state.choices), arrival: "address" });
  await session.finished();
  if (latest !== state) return;
  select(state.selected.length ? state.selected : null);
  agreed.value = state;
}

/** Tells Python what is on the screen, whenever that is not what was agreed. */
function reportState(report: (message: Report) => void): void {
  const [shown, flags, told] = [session.shown.value, selection.value, agreed.value];
  if (!shown || shown.settling || !told) return;
  const choices = { recipe: shown.subject.recipe, display: shown.display, names: shown.naming.names };
  const selected = flags ?? (told.selected.length ? new Uint8Array() : told.selected);
  if (same(choices, told.choices) && selected === told.selected) return;
  agreed.value = { choices, selected };
  // Through JSON, which drops the choices that are undefined.
  report({ state: { choices: JSON.parse(JSON.stringify(choices)), selected: selected.slice() } });
}

function open({ data: opening, ports: [kernel, reports], source }: MessageEvent<Opening>): void {
  if (source !== parent) return;
  removeEventListener("message", open);
  const report = (message: Report) => reports.postMessage(message);
  new ResizeObserver(([{ contentRect }]) => {
    // A notebook hides the cells that are out of sight.
    if (contentRect.width) report({ height: Math.ceil(contentRect.height) });
  }).observe(document.body);
  announceState();
  effect(() => reportState(report));

  engine.use(connectKernel(kernel));
  const file = new File([opening.file.content], opening.file.name);
  follow(opening, file);
  reports.onmessage = ({ data }: MessageEvent<State>) => follow(data, file);
  render(<Notebook />, document.body);
}

addEventListener("message", open);
