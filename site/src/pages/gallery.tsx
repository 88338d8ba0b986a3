import { render } from "preact";
import "../styles/base.css";
import { Gallery } from "../embed/gallery/Gallery";

render(<Gallery />, document.body);

// The page is as far along as its first example; the others start when they are scrolled to.
const first = document.querySelector("covey-view") as HTMLElement;
new MutationObserver(() => {
  document.documentElement.dataset.state = first.dataset.state;
}).observe(first, { attributeFilter: ["data-state"] });
