import { render } from "preact";
import "../styles/base.css";
import { Embedded } from "../embed/Embedded";
import { fitLessonToFrame } from "../embed/fit";
import { passKeysToDeck } from "../embed/keys";
import "../embed/frame.css";

function show() {
  const fields = [...new URLSearchParams(location.hash.slice(1))];
  const onState = (state: string) => document.documentElement.setAttribute("data-state", state);
  render(
    <main>
      <Embedded key={location.hash} fields={fields} onState={onState} />
    </main>,
    document.body,
  );
}

document.querySelector("#unstarted")?.remove();
addEventListener("hashchange", show);
passKeysToDeck();
show();
fitLessonToFrame(document.body);
