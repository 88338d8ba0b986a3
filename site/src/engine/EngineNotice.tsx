import { engine } from "./client";
import "./notices.css";

/** Says that Python is loading, or why it is not running and what to do. Empty while all is well. */
export function EngineNotice() {
  const status = engine.status.value;
  if (status.state === "loading") {
    const downloading = status.fraction < 1;
    return (
      <div class="row engine-notice engine-loading" data-engine="loading">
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
      <div class="row engine-notice notice" role="status" data-engine="stalled">
        <span>The engine has been silent for a while. You can wait, or restart it and lose nothing.</span>
        <button type="button" onClick={engine.restart}>
          Restart the engine
        </button>
      </div>
    );
  }
  if (status.state !== "failed") return null;
  if (status.localServer) {
    return (
      <div class="row engine-notice notice" role="alert" data-engine="offer">
        <span>
          {status.message} The Covey server on this computer ({location.host}) can compute instead. Your data
          would be sent to it, and nowhere else.
        </span>
        <button type="button" class="primary" onClick={engine.useLocalServer}>
          Compute on the local server
        </button>
      </div>
    );
  }
  return (
    <div class="row engine-notice problem" role="alert" data-engine="failed">
      {status.cause === "unsupported" ? (
        <span>
          {status.message} Use a current Firefox, Chrome, Edge or Safari, or install Covey and run{" "}
          <code>covey serve</code>, which can compute outside the browser.
        </span>
      ) : (
        <>
          <span>{status.message} Your data and choices are kept.</span>
          <button type="button" onClick={engine.restart}>
            Try again
          </button>
        </>
      )}
    </div>
  );
}
