// Serves one whole build from the browser's cache. A newer one installs beside it, and takes over
// only when no page of the old one is open, so that no page ever sees files of both.
import { createHandlerBoundToURL, matchPrecache, precacheAndRoute } from "workbox-precaching";

interface Client {
  url: string;
  postMessage(message: string): void;
}

interface WorkerEvent {
  data: string;
  source: Client;
  ports: readonly MessagePort[];
  waitUntil(work: Promise<unknown>): void;
}

// The parts of ServiceWorkerGlobalScope in use here: TypeScript cannot load its types beside the DOM's.
declare const self: {
  /** Every file of the site. The build puts it at the top of this script. */
  SITE_FILES: { url: string; revision: string; integrity: string }[];
  registration: { scope: string };
  clients: { claim(): Promise<void>; matchAll(options: object): Promise<Client[]> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

// Links gather tracking parameters as they are shared. Only the local server's own is meant for a server.
precacheAndRoute(self.SITE_FILES, { ignoreURLParametersMatching: [/^(?!engine$)/] });
// Activation removes the old build's files. Workbox's `cleanupOutdatedCaches` must not be called: it deletes
// every cache whose scope starts with this one's, such as another Covey's in a subfolder.

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

async function takeOver(asker: Client) {
  const pages = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tabs = pages.filter((page) => new URL(".", page.url).href === self.registration.scope);
  if (tabs.length > 1) asker.postMessage("other tabs");
  else await self.skipWaiting();
}

/** Fetches whatever has gone from the cache, and answers whether the copy is now whole. */
async function restoreCopy(event: WorkerEvent) {
  const kept = self.SITE_FILES.map(async ({ url, integrity }) => {
    if (await matchPrecache(url)) return true;
    await createHandlerBoundToURL(url)({ event, params: { integrity } } as never).catch(() => {});
    return Boolean(await matchPrecache(url));
  });
  event.ports[0].postMessage((await Promise.all(kept)).every(Boolean));
}

self.addEventListener("message", (event) =>
  event.waitUntil(event.data === "restore" ? restoreCopy(event) : takeOver(event.source)),
);
