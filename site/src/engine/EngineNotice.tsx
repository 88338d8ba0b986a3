import { Button, Notice, Problem } from "../panels/controls";
import { engine } from "./client";

const STALLED = "The engine has been silent for a while. You can wait, or restart it and lose nothing.";
const OFFER = `The Covey server on this computer (${location.host}) can compute instead. Your data would be sent to it, and nowhere else.`;
const KEPT = "Your data and choices are kept.";
const UNSUPPORTED =
  "Use a current Firefox, Chrome, Edge or Safari, or install Covey and run “covey serve”, which can compute outside the browser.";

/** Says that Python is loading, or why it is not running and what to do. Empty while all is well. */
export function EngineNotice() {
  const status = engine.status.value;
  if (status.state === "loading") {
    const downloading = status.fraction < 1;
    return (
      <div class="row help engine-loading" data-engine="loading">
        <span role="status">
          {status.stopped && `The engine stopped: ${status.stopped}. Nothing is lost. `}
          {downloading ? "Loading Python" : "Starting Python"}…
        </span>
        <progress aria-label="Loading Python" value={status.fraction} />
      </div>
    );
  }
  if (status.state === "stalled") {
    return (
      <Notice text={STALLED} data-engine="stalled">
        <Button label="Restart the engine" onClick={engine.restart} />
      </Notice>
    );
  }
  if (status.state !== "failed") return null;
  if (status.localServer) {
    return (
      <Notice text={`${status.message} ${OFFER}`} role="alert" data-engine="offer">
        <Button label="Compute on the local server" class="primary" onClick={engine.useLocalServer} />
      </Notice>
    );
  }
  const mayPass = status.cause !== "unsupported";
  return (
    <Problem text={`${status.message} ${mayPass ? KEPT : UNSUPPORTED}`} data-engine="failed">
      {mayPass && <Button label="Try again" onClick={engine.restart} />}
    </Problem>
  );
}
