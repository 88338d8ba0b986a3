import type { ComponentChildren } from "preact";
import { isSingleFile, siteUrl } from "../engine/assets";
import "./masthead.css";

// The gallery is about embedding a published site, which the single file is not.
const PAGES = { index: "Workbench", learn: "Learn", ...(!isSingleFile && { gallery: "Gallery" }) };

interface MastheadProps {
  page: keyof typeof PAGES;
  children?: ComponentChildren;
}

export function Masthead({ page, children }: MastheadProps) {
  return (
    <header class="masthead">
      <span class="wordmark">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <circle cx="7" cy="8" r="4" fill="#2f7fc1" />
          <circle cx="17.5" cy="9.5" r="3.2" fill="#e08a1e" />
          <circle cx="11" cy="18" r="3.6" fill="#1f9e78" />
        </svg>
        Covey
      </span>
      <nav aria-label="Pages">
        {Object.entries(PAGES).map(([name, title]) => (
          <a key={name} href={siteUrl(`${name}.html`)} aria-current={name === page ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      <div class="masthead-end">{children}</div>
    </header>
  );
}
