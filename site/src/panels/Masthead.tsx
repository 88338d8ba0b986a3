import { siteUrl } from "../engine/assets";
import { OfflineNotice } from "../engine/OfflineNotice";
import "./masthead.css";

const PAGES = { index: "Workbench", learn: "Learn" };

export function Masthead({ page }: { page: keyof typeof PAGES | "gallery" }) {
  return (
    <header class="row masthead">
      <span class="row wordmark">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <circle cx="7" cy="8" r="4" fill="#2f7fc1" />
          <circle cx="17.5" cy="9.5" r="3.2" fill="#e08a1e" />
          <circle cx="11" cy="18" r="3.6" fill="#1f9e78" />
        </svg>
        Covey
      </span>
      <nav class="row" aria-label="Pages">
        {Object.entries(PAGES).map(([name, title]) =>
          name === page ? (
            <span aria-current="page">{title}</span>
          ) : (
            <a href={siteUrl(`${name}.html`)}>{title}</a>
          ),
        )}
      </nav>
      <div class="masthead-end">
        <OfflineNotice />
      </div>
    </header>
  );
}
