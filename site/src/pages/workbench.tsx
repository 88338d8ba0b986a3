import "../styles/base.css";
import { render } from "preact";
import { engine } from "../engine/client";
import { Workbench } from "../panels/workbench/Workbench";
import { openFragment } from "../state/opening";
import { isTravelling, onNavigate } from "../state/storage/history";
import { keep, storageFailed } from "../state/storage/keeping";
import { keepPictures } from "../state/storage/picture";
import { announceState, session, workspace } from "../state/workbench";

announceState(isTravelling);
session.keep = keep;
onNavigate((work) =>
  work ? session.dispatch({ type: "arrive", work, arrival: "visit" }) : openFragment(true),
);
addEventListener("beforeunload", (event) => {
  if (storageFailed.peek() && workspace.peek()?.source.work) event.preventDefault();
});
keepPictures();
// Python takes far longer than anything else here, so it goes first.
engine.start();

render(<Workbench />, document.getElementById("page") as HTMLElement);
openFragment();
