// Starts the single file: shows the page that `?page=` names, and serves the site's files from the document.
// `covey/cli/single_file.py` writes each file as a data: address, and an import map for the scripts.

const files = new Map<string, Element>();
for (const holder of document.querySelectorAll("script[data-path]")) {
  files.set(holder.getAttribute("data-path") as string, holder);
  holder.remove();
}

function url(path: string): string {
  const page = /^(?:\.\/)?([\w-]+)\.html(#.*)?$/s.exec(path);
  if (page) return new URL(`?page=${page[1]}${page[2] ?? ""}`, location.href).href;
  return files.get(path.replace(/^\.\//, ""))?.textContent ?? new URL(path, location.href).href;
}

async function show(name: string | null) {
  const holder = files.get(`${name}.html`) ?? (files.get("index.html") as Element);
  const html = await (await fetch(holder.textContent as string)).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  const scripts = [...page.querySelectorAll("script[src]")].map((script) => script.getAttribute("src"));
  for (const link of page.querySelectorAll("a[href$='.html'], a[href*='.html#'], link[rel=stylesheet]")) {
    link.setAttribute("href", url(link.getAttribute("href") as string));
  }
  for (const { name, value } of page.documentElement.attributes)
    document.documentElement.setAttribute(name, value);
  document.title = page.title;
  // Figures measure themselves as they start, so the styles must be there first.
  const styles = [...page.querySelectorAll("link[rel=stylesheet]")];
  const loaded = styles.map((link) => new Promise((resolve) => link.addEventListener("load", resolve)));
  document.head.append(...styles);
  await Promise.all(loaded);
  document.body.replaceWith(page.body);
  for (const script of scripts) await import(/* @vite-ignore */ `covey/${script?.split("/").pop()}`);
}

globalThis.coveyInlined = { url };
show(new URLSearchParams(location.search).get("page"));

export {};
