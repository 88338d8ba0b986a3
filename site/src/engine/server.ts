// The engine on the user's own machine, behind `covey serve`, for a browser that cannot run it.
import { siteUrl } from "./assets";
import type { Connect, Listener } from "./transport";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const CONSENT = "covey-local-server";

/** Whether this page came from a local server that can compute. Asking sends none of the user's data. */
export async function hasLocalEngine(): Promise<boolean> {
  if (!LOOPBACK.includes(location.hostname) || !siteUrl("").startsWith(`${location.origin}/`)) return false;
  // A query keeps the request away from the offline cache. Any static host has this page, so none logs an error.
  const response = await fetch(siteUrl("index.html?engine"), { method: "HEAD" }).catch(() => null);
  return response?.headers.has("Covey-Engine") ?? false;
}

/** The user's yes to computing on the local server lasts as long as the tab, so a reload does not ask again. */
export function hasConsent(): boolean {
  try {
    return sessionStorage.getItem(CONSENT) === siteUrl("");
  } catch {
    return false;
  }
}

export function keepConsent(): void {
  try {
    sessionStorage.setItem(CONSENT, siteUrl(""));
  } catch {
    // Where storage is denied, the page asks again.
  }
}

/** Whether `address` is the FILE of `covey serve FILE`, which is there only until that server stops. */
export async function isServedFile(address: string): Promise<boolean> {
  return address.startsWith(siteUrl("data/")) && hasLocalEngine();
}

/** The response is the job's replies, each after its 32-bit length. */
async function relay(message: ArrayBuffer, { signal, onMessage }: Listener) {
  // Under the page's own referrer policy, some browsers would blank the Origin that the server checks.
  const request = { method: "POST", body: message, referrerPolicy: "same-origin", signal } as const;
  const response = await fetch(siteUrl("engine"), request);
  if (!response.ok) throw new RangeError(await response.text());
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  let chunk: Uint8Array = new Uint8Array();
  async function take(length: number): Promise<ArrayBuffer | null> {
    const taken = new Uint8Array(length);
    for (let filled = 0; filled < length; ) {
      if (!chunk.length) {
        const { value } = await reader.read();
        if (!value) return null;
        chunk = value;
      }
      const piece = chunk.subarray(0, length - filled);
      taken.set(piece, filled);
      filled += piece.length;
      chunk = chunk.subarray(piece.length);
    }
    return taken.buffer;
  }
  for (;;) {
    const prefix = await take(4);
    const length = prefix && new DataView(prefix).getUint32(0, true);
    if (length === 0) return;
    const reply = length && (await take(length));
    if (!reply) throw new Error("cut off");
    onMessage(reply);
  }
}

export const connectServer: Connect = async (listener) => ({
  send(message) {
    relay(message, listener).catch((error) =>
      listener.onCrash(error instanceof RangeError ? error.message : "the local server is not answering"),
    );
  },
  install: (name) => Promise.reject(new Error(`The local server lacks the Python package ${name}.`)),
});
