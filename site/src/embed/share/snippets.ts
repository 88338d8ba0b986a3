import { formatFields } from "../../lessons/settings";
import { parseUrl } from "../../sources/url";
import type { Fields } from "../props";

const escaped = (text: string) =>
  text.replace(/[&"<\r\n]/g, (sign) => `&#${sign.charCodeAt(0)};`).replaceAll("&#38;", "&amp;");

/** Another page would read a relative address against its own. */
export function absolute(address: string): string {
  const isWhole = /^(www\.|docs\.google)/.test(address) || !address;
  return isWhole ? address : (parseUrl(address, document.baseURI)?.href ?? address);
}

/** Three ways to pass on what `fields` show, from the site at `site`, which ends in a slash. */
export function snippets(site: string, fields: Fields, title: string) {
  const fragment = formatFields(fields);
  const isLesson = fields.some(([name]) => name === "lesson");
  const [page, height] = isLesson ? ["learn.html", 600] : ["index.html", 520];
  const frame = `src="${escaped(`${site}embed.html#${fragment}`)}" title="${escaped(title)}"`;
  const attributes = fields.map(
    ([name, value]) => `${name === "data" ? "src" : name.replaceAll("_", "-")}="${escaped(value)}"`,
  );
  const iframe = `<iframe ${frame} width="100%" height="${height}" style="border: 0; color-scheme: light" loading="lazy" data-external="1"></iframe>`;
  return {
    link: `${site}${page}#${fragment}`,
    iframe,
    // The frame shows wherever the script cannot load, as from a host that sends no CORS header.
    element: `<script type="module" src="${escaped(site)}covey.js"></script>\n<covey-view ${attributes.join(" ")}>${iframe}</covey-view>`,
  };
}
