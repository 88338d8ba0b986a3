import { useState } from "preact/hooks";
import { isSingleFile } from "../../engine/assets";
import { parseUrl } from "../../sources/url";

const FINDINGS = {
  invalid: "That is not a web address. It should look like https://example.org/covey/",
  unchecked: "Press Check to see whether Covey is there.",
  checking: "Checking…",
  open: "Covey is there, and the link and both snippets will work.",
  closed:
    "Covey is there. The host sends no CORS header, so on other sites the Element will show its iframe instead.",
  missing: "No Covey was found there, so these would not work. Give the folder that holds index.html.",
};
type Finding = keyof typeof FINDINGS;
const CHECK_MS = 10_000;

/** The site's folder, from its address or that of one of its pages, with or without https://. */
export function folderOf(typed: string): string | undefined {
  const address = /^\w+:\/\//.test(typed) ? typed : `https://${typed}`;
  const url = parseUrl(address);
  if (!url || !/^https?:\/\/[^\s/]+(\/|$)/i.test(address)) return;
  return url.origin + url.pathname.replace(/(\/\w+\.html)?\/?$/, "/");
}

/** A host without CORS lets no other origin read its files, but its pictures still load. */
async function probe(site: string): Promise<Finding> {
  try {
    const reply = await fetch(`${site}covey.js`, {
      cache: "no-store",
      signal: AbortSignal.timeout(CHECK_MS),
    });
    return reply.ok && reply.headers.get("Content-Type")?.includes("javascript") ? "open" : "missing";
  } catch {
    return new Promise((resolve) => {
      const icon = new Image();
      icon.onload = () => resolve("closed");
      icon.onerror = () => resolve("missing");
      icon.src = `${site}icon-192.png`;
      setTimeout(resolve, CHECK_MS, "missing");
    });
  }
}

/** Asks where the site is published. Nothing is asked of that host until the user presses Check. */
export function PublishedAddress({ typed, onType }: { typed: string; onType(text: string): void }) {
  const [findings, setFindings] = useState<Record<string, Finding>>({});
  const site = folderOf(typed.trim());
  const finding = site ? (findings[site] ?? "unchecked") : "invalid";
  async function check(event: Event) {
    event.preventDefault();
    if (!site) return;
    setFindings((known) => ({ ...known, [site]: "checking" }));
    const found = await probe(site);
    setFindings((known) => ({ ...known, [site]: found }));
  }
  return (
    <form class="notice field published" noValidate onSubmit={check}>
      <label for="published-address">
        {isSingleFile ? (
          <b>This copy of Covey is a file, which nobody else can link to.</b>
        ) : (
          <b>Covey is running on this computer, so its links work only here.</b>
        )}{" "}
        Put the output of <code>covey export</code> on any web host, and enter its address:
      </label>
      <div class="row stretch">
        <input
          id="published-address"
          type="url"
          placeholder="https://example.org/covey/"
          value={typed}
          onInput={(event) => onType(event.currentTarget.value)}
        />
        <button type="submit" disabled={!site}>
          Check
        </button>
      </div>
      <span role="status" data-finding={finding}>
        {typed.trim() && FINDINGS[finding]}
      </span>
    </form>
  );
}
