// Keeps a copy of the site in the browser. `service-worker.ts` is the other half.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Button } from "../panels/controls";
import { isSingleFile, siteUrl } from "./assets";
import { engine } from "./client";

/** `update` means that a newer build is stored too; `other-tabs`, that it waits for them to close. */
const offline = signal<"no" | "saving" | "ready" | "failed" | "update" | "other-tabs">("no");

let registration: ServiceWorkerRegistration | undefined;

/** Frames are left alone: a reader of someone's notes has not asked to store the whole site. */
async function keepOffline() {
  if (isSingleFile || window.top !== window || offline.peek() !== "no" || !navigator.serviceWorker) return;
  offline.value = "saving";
  const found = await navigator.serviceWorker.register(siteUrl("service-worker.js")).catch(() => undefined);
  registration = found;
  function look() {
    if (found?.active?.state === "activated" && found.waiting) offline.value = "update";
    else if (found?.active?.state === "activated") checkCopy(found.active);
    else offline.value = found?.installing || found?.waiting || found?.active ? "saving" : "failed";
    for (const worker of [found?.installing, found?.waiting, found?.active]) {
      worker?.addEventListener("statechange", look);
    }
  }
  found?.addEventListener("updatefound", look);
  look();
}

/** An active worker is no proof of a copy: the browser, or another app on this origin, may have cleared it. */
function checkCopy(worker: ServiceWorker) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: isWhole }) => {
    if (!registration?.waiting) offline.value = isWhole ? "ready" : "failed";
  };
  worker.postMessage("restore", [port2]);
}

/** Reloads into the newer build. Only the user's click leads here. */
function applyUpdate() {
  navigator.serviceWorker.oncontrollerchange = () => location.reload();
  navigator.serviceWorker.onmessage = () => {
    offline.value = "other-tabs";
  };
  // After a forced reload, the page has no controller and is already the newest build.
  if (navigator.serviceWorker.controller) registration?.waiting?.postMessage("take over");
  else location.reload();
}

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
