import "../styles/base.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { Workbench } from "../panels/workbench/Workbench";
import { onNavigate } from "../state/history";
import { openFragment } from "../state/opening";
import { pageState, run, storageFailed, workspace } from "../state/workbench";

effect(() => {
  document.documentElement.dataset.state = pageState.value;
});
onNavigate((known) => (known ? run(known) : openFragment()));
addEventListener("beforeunload", (event) => {
  if (storageFailed.peek() && workspace.peek()?.source.work) event.preventDefault();
});

render(<Workbench />, document.getElementById("page") as HTMLElement);
openFragment();
