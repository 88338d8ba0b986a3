// Where the site's own files are: beside this script, whatever page runs it, or inside the single file.

declare global {
  /** From this script's folder to the site's root. The build sets it. */
  const SITE_ROOT: string;
  /** What the single file offers in place of a server. */
  var coveyInlined: { url(path: string): string } | undefined;
}

/** True in the single file, which has no address that another page could use. */
export const isSingleFile = globalThis.coveyInlined !== undefined;

const scriptUrl = import.meta.url;

export function siteUrl(path: string): string {
  return globalThis.coveyInlined?.url(path) ?? new URL(SITE_ROOT + path, scriptUrl).href;
}

/** Rejects, with a message for the user, unless the file was found. */
export async function fetchAsset(path: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(siteUrl(path), { signal }).catch((error) => {
    throw signal?.aborted ? error : new Error(`Could not download ${path}. Check the connection.`);
  });
  if (response.ok) return response;
  throw new Error(
    `The site did not send ${path} (HTTP ${response.status}). If a reload does not help, tell its owner.`,
  );
}
