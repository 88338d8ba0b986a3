// Serves one whole build from the browser's cache. A newer one installs beside it, and takes over
// only when no page of the old one is open, so that no page ever sees files of both.
import { cleanupOutdatedCaches, precacheAndRoute } from "workbox-precaching";

interface Client {
  url: string;
  postMessage(message: string): void;
}

// The parts of ServiceWorkerGlobalScope in use here: TypeScript cannot load its types beside the DOM's.
declare const self: {
  /** Every file of the site. The build puts it at the top of this script. */
  SITE_FILES: { url: string; revision: string; integrity: string }[];
  registration: { scope: string };
  clients: { claim(): Promise<void>; matchAll(options: object): Promise<Client[]> };
  skipWaiting(): Promise<void>;
  addEventListener(
    type: string,
    listener: (event: { source: Client; waitUntil(work: Promise<unknown>): void }) => void,
  ): void;
};

// Links gather tracking parameters as they are shared. Only the local server's own is meant for a server.
precacheAndRoute(self.SITE_FILES, { ignoreURLParametersMatching: [/^(?!engine$)/] });
cleanupOutdatedCaches();

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

async function takeOver(asker: Client) {
  const pages = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tabs = pages.filter((page) => page.url.startsWith(self.registration.scope));
  if (tabs.length > 1) asker.postMessage("other tabs");
  else await self.skipWaiting();
}

self.addEventListener("message", (event) => event.waitUntil(takeOver(event.source)));
