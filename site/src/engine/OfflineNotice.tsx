import { useEffect } from "preact/hooks";
import { Button } from "../panels/controls";
import { engine } from "./client";
import { applyUpdate, keepOffline, offline } from "./offline";

const WORDS = {
  no: "",
  saving: "Saving for offline use…",
  ready: "Works offline",
  failed: "Not saved for offline use",
  update: "Works offline. A newer version is ready.",
  "other-tabs": "Close Covey's other tabs, then",
};

/** Stores the site for offline use, says when that is done, and offers an update when there is one. */
export function OfflineNotice() {
  // Waiting for Python leaves it the whole line, and leaves its files in the browser's cache.
  const started = engine.status.value.state === "ready";
  useEffect(() => {
    // A page that needs the local server could not work offline, and must stay of that server's build.
    if (started && !engine.onLocalServer()) keepOffline();
  }, [started]);
  const state = offline.value;
  return (
    <span class="row help" data-offline={state}>
      <span role="status">{WORDS[state]}</span>
      {(state === "update" || state === "other-tabs") && (
        <Button label="Reload to update" class="quiet" onClick={applyUpdate} />
      )}
    </span>
  );
}
