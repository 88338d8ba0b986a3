// The links that people copy lead to pages. These are the addresses at which their hosts serve the file.

export interface Download {
  /** To be tried in order. */
  urls: URL[];
  isGoogleSheet?: boolean;
  /** The cells that the link selects, such as B2:F40. */
  range?: string;
}

export function downloadFor(url: URL): Download {
  return googleSheet(url) ?? { urls: [gitHubFile(url) ?? dropboxFile(url) ?? url] };
}

function gitHubFile(url: URL): URL | null {
  const link = /^\/([^/]+\/[^/]+)\/(?:blob|raw)\/(.+)$/.exec(url.pathname);
  if (!/^(www\.)?github\.com$/.test(url.host) || !link) return null;
  return new URL(`https://raw.githubusercontent.com/${link[1]}/${link[2]}`);
}

function dropboxFile(url: URL): URL | null {
  if (!/^((www|dl)\.)?dropbox\.com$/.test(url.host) || !/^\/(s|scl\/fi)\//.test(url.pathname)) return null;
  const file = new URL(`https://dl.dropboxusercontent.com${url.pathname}${url.search}`);
  file.searchParams.delete("dl");
  return file;
}

function googleSheet(url: URL): Download | null {
  const link = /^\/(?:a\/[^/]+\/)?spreadsheets\/(?:u\/\d+\/)?d\/(e\/)?([\w-]+)(\/.*)?$/.exec(url.pathname);
  if (url.host !== "docs.google.com" || !link) return null;
  const [, published, id, action] = link;
  const sheet = `https://docs.google.com/spreadsheets/d/${published ?? ""}${id}`;
  if (action === "/gviz/tq") {
    // The user wrote a query, so keep it. Other links avoid this form, which blanks cells of a minority type.
    const query = new URL(`${sheet}/gviz/tq${url.search}`);
    query.searchParams.set("tqx", "out:csv");
    return { urls: [query], isGoogleSheet: true };
  }
  const given = (name: string) =>
    new URLSearchParams(url.hash.slice(1)).get(name) ?? url.searchParams.get(name);
  const exported = (format: string, range?: string) => {
    const file = new URL(`${sheet}/${published ? "pub" : "export"}`);
    const single = published && given("gid") && "true";
    const query = { [published ? "output" : "format"]: format, gid: given("gid"), single, range };
    for (const [name, value] of Object.entries({ ...query, resourcekey: given("resourcekey") })) {
      if (value) file.searchParams.set(name, value);
    }
    return file;
  };
  const range = given("range") ?? "";
  // "Get link to this cell" points at a place in the table, not at the table.
  const isPlace = /^([A-Z]{1,3}\d+|(\d+):\2)?$/i.test(range);
  const isArea = /^[A-Z]{0,3}\d*:[A-Z]{0,3}\d*$/i.test(range);
  // Only Google knows where a named range is.
  if (!isPlace && !isArea) return { urls: [exported("csv", range)], isGoogleSheet: true };
  // A workbook holds the stored values, and a CSV only the rounded ones on display.
  return {
    urls: [exported("xlsx"), exported("csv")],
    isGoogleSheet: true,
    range: isPlace ? undefined : range,
  };
}
