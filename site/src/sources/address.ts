// Fetching a table from the web. Every failure is an Error whose message names the cause and the remedy.
import { Interruption } from "../engine/errors";
import { checkSize } from "./files";
import { downloadFor } from "./hosts";
import { parseUrl } from "./url";

const SAVE_IT = "Download the file and drop it here instead.";
const SHARE_IT =
  "In Google Sheets, choose Share and set General access to “Anyone with the link”, " +
  "or use File → Share → Publish to web.";

// A host's name and then a path. Anything else without a scheme is relative to the page.
const NO_SCHEME = /^(?=www\.|([a-z\d-]+\.)+[a-z]{2,}(:\d+)?\/)/i;

/** Fetches the table at `address` afresh, telling its host nothing about the user or this page. */
export async function fetchTable(
  address: string,
  signal?: AbortSignal,
): Promise<{ file: File; range?: string }> {
  const { urls, isGoogleSheet = false, range } = downloadFor(parse(address));
  let failure: unknown;
  for (const url of urls) {
    try {
      return { file: await fetchFile(url, isGoogleSheet, signal), range };
    } catch (error) {
      signal?.throwIfAborted();
      failure = error;
    }
  }
  throw failure;
}

async function fetchFile(url: URL, sheet: boolean, signal?: AbortSignal): Promise<File> {
  const request = { signal, credentials: "omit", referrerPolicy: "no-referrer", cache: "no-store" } as const;
  const signIn = `${url.host} asks for a sign-in, and Covey never sends yours. ${sheet ? SHARE_IT : SAVE_IT}`;

  const response = await fetch(url, request).catch(async () => {
    signal?.throwIfAborted();
    // A refusal and an outage look alike to a page, but only a host that is up answers an opaque request.
    const probe = await fetch(url, { ...request, mode: "no-cors", method: "HEAD" }).catch(() => null);
    signal?.throwIfAborted();
    if (!probe) throw new Interruption(unreachable(url));
    // Google sends the reader of a private sheet to its sign-in page, which no other site may read.
    if (sheet) throw new Error(signIn);
    throw new Error(
      `${url.host} does not let other sites read this address (CORS). ${SAVE_IT} ` +
        "Or ask its owner to send the header Access-Control-Allow-Origin.",
    );
  });
  if (response.status === 401 || response.status === 403) throw new Error(signIn);
  if (response.status === 404 || response.status === 410) {
    throw new Error(
      `${url.host} has nothing at this address (${response.status}). ` +
        "Check that the link is whole, and that the file has not moved.",
    );
  }
  if (!response.ok) {
    throw new Interruption(
      `${url.host} answered with error ${response.status}. Check the link, or try again later.`,
    );
  }

  const content = await download(response, url.host, signal);
  // The content decides, because servers often call a CSV "text/html".
  const opening = await content.slice(0, 200_000).text();
  if (/^\s*<(!doctype html|html|head|body)/i.test(opening)) {
    if (sheet || /type=["']?password|<title>[^<]*(sign|log)[ -]?in/i.test(opening)) throw new Error(signIn);
    throw new Error("This address is a web page, not a table. Use the page's “Raw” or “Download” link.");
  }
  if (!sheet) return new File([content], fileName(url));
  return new File([content], `Google Sheet.${opening.startsWith("PK\x03\x04") ? "xlsx" : "csv"}`);
}

function parse(address: string): URL {
  const text = address.trim().replace(NO_SCHEME, "https://");
  const url = text && parseUrl(text, document.baseURI);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error("This is not a web address. Give one that starts with https://, or drop the file here.");
  }
  if (url.username || url.password) {
    throw new Error(`This address holds a name or password, which Covey never sends. ${SAVE_IT}`);
  }
  return url;
}

function unreachable(url: URL): string {
  return url.protocol === "http:" && location.protocol === "https:"
    ? "A secure page cannot read an http:// address. Try it with https://, or drop the file here."
    : `${url.host} could not be reached. Check the address and your connection, then try again.`;
}

async function download(response: Response, host: string, signal?: AbortSignal): Promise<Blob> {
  const reader = response.body?.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const announced = Number(response.headers.get("content-length"));
  try {
    for (let size = 0; reader; ) {
      checkSize(Math.max(size, announced), `The file at ${host}`);
      const { value } = await reader.read().catch(() => {
        signal?.throwIfAborted();
        throw new Interruption(`The download from ${host} broke off. Check your connection, then try again.`);
      });
      if (!value) break;
      chunks.push(value);
      size += value.length;
    }
  } catch (error) {
    await reader?.cancel().catch(() => {});
    throw error;
  }
  return new Blob(chunks);
}

function fileName(url: URL): string {
  const name = url.pathname.split("/").filter(Boolean).at(-1) ?? url.hostname;
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}
