import { siteUrl } from "../../engine/assets";
import { Masthead } from "../../panels/Masthead";
import "../element";
import { Snippet } from "../share/Snippet";
import { examples } from "./examples";
import "../../lessons/article.css";
import "./gallery.css";

export function Gallery() {
  return (
    <>
      <Masthead page="gallery" />
      <main class="article">
        <h1>Covey in your own pages</h1>
        <p>
          Each figure here is live, and is made by the source under it. Load the script once, anywhere in your
          page. “Link or embed” in the workbench, or Embed in a lesson, writes such a snippet for you.
        </p>
        <Snippet title="The script" text={`<script type="module" src="${siteUrl("covey.js")}"></script>`} />
        {examples(siteUrl("")).map(({ title, blurb, html }) => (
          <>
            <h2>{title}</h2>
            <p>{blurb}</p>
            <div class="framed example" dangerouslySetInnerHTML={{ __html: html }} />
            <Snippet title="Source" text={html} />
          </>
        ))}
      </main>
    </>
  );
}
