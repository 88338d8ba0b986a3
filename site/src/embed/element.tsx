// <covey-view>: a figure or a lesson in someone else's page.
import { render } from "preact";
import type * as Public from "../../public/covey";
import { SETTINGS } from "../lessons/settings";
import type { State } from "../lessons/useLesson";
import type { Analysis } from "../protocol";
import { packFile } from "../sources/link";
import { LINK_FIELDS } from "../state/fragment";
import { pointName } from "../views/texts";
import { Embedded } from "./Embedded";
import { isTaken } from "./keys";
import type { Fields } from "./props";
import { shadowStyles } from "./shadow";
import { absolute } from "./share/snippets";
import { isOnDarkPage } from "./theme";

const FIELDS = new Set<string>(["lesson", ...LINK_FIELDS, ...SETTINGS]);
const SOURCES = ["lesson", "sample", "data", "table"];

/** Text as it was before it was indented to suit the page. */
function dedented(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/[^ \t]/));
  const indent = indents.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  return lines.map((line) => line.slice(indent)).join("\n");
}

/** The analysis with one entry for each row of the table, as the command's JSON has it. */
function resultOf(analysis: Analysis): Public.ViewResult {
  const { rows, labels, row_count, tree, inertia, notes, recipe, auto } = analysis;
  const names = Array<string | null>(row_count).fill(null);
  const clusters = Array<number | null>(row_count).fill(null);
  rows.forEach((row, point) => {
    names[row] = pointName(analysis, point);
    clusters[row] = labels[point] < 0 ? null : labels[point] + 1;
  });
  return {
    names,
    clusters,
    inertia,
    linkage: tree?.linkage.slice() ?? null,
    notes: auto ? [auto.sentence, ...notes] : [...notes],
    recipe: { ...recipe },
  };
}

class CoveyView extends HTMLElement implements Public.CoveyView {
  result: Public.ViewResult | null = null;
  #root = this.attachShadow({ mode: "open" });
  #seen = false;
  #shown = "";
  #changes = new MutationObserver(() => this.#show());
  #sight = new IntersectionObserver(
    (entries) => {
      this.#seen ||= entries.some((entry) => entry.isIntersecting);
      this.#show();
    },
    { rootMargin: "200px" },
  );

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [shadowStyles(false)];
    // The host's style has a transition on its colour for this.
    this.addEventListener("transitionend", () => this.#matchPage());
    // A deck sees only the element, so it cannot tell that a control inside has the focus.
    this.addEventListener("keydown", (event) => isTaken(event) && event.stopPropagation());
  }

  connectedCallback() {
    // The snippet's fallback, for a page that cannot load this script.
    this.querySelector(":scope > iframe")?.remove();
    this.dataset.state ??= "loading";
    // Without this, reveal.js takes a stroke across the figure for a swipe.
    this.dataset.preventSwipe = "";
    this.#sight.observe(this);
    this.#changes.observe(this, { attributes: true, childList: true, characterData: true, subtree: true });
  }

  disconnectedCallback() {
    this.#sight.disconnect();
    this.#changes.disconnect();
    this.#seen = false;
    this.#shown = "";
    render(null, this.#root);
  }

  #matchPage() {
    this.#root.adoptedStyleSheets = [shadowStyles(isOnDarkPage(this))];
  }

  async #show() {
    if (!this.#seen) return;
    const fields: Fields = Array.from(this.attributes, ({ name, value }): Fields[0] => [
      name === "src" ? "data" : name.replaceAll("-", "_"),
      name === "src" ? absolute(value) : value,
    ]).filter(([name]) => FIELDS.has(name));
    const text = fields.some(([name]) => SOURCES.includes(name)) ? "" : dedented(this.textContent ?? "");
    const key = JSON.stringify([fields, text]);
    if (key === this.#shown) return;
    this.#shown = key;
    this.result = null;
    this.dataset.state = "loading";
    this.#matchPage();
    if (text) fields.push(...Object.entries(await packFile(new File([text], "table.csv"))));
    if (key !== this.#shown) return;
    render(
      <Embedded
        key={key}
        fields={fields}
        hosted
        onState={(state, error) => this.#report(state, error)}
        onResult={(analysis) => {
          this.result = resultOf(analysis);
          this.#fire("covey-result", this.result);
        }}
      />,
      this.#root,
    );
  }

  #report(state: State, message: string | null) {
    this.dataset.state = state;
    if (message) this.#fire("covey-error", { message });
  }

  #fire(name: string, detail: object) {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }
}

if (!customElements.get("covey-view")) customElements.define("covey-view", CoveyView);
