/** `URL.parse`, which Safari has only from version 18, and `URL.canParse` from 17. */
export function parseUrl(address: string, base?: string | URL): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}
