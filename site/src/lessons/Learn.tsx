import { useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import { EngineNotice } from "../engine/EngineNotice";
import { Masthead } from "../panels/Masthead";
import { formatAddress, parseAddress } from "./address";
import type { LessonName } from "./catalogue";
import { DensityLesson } from "./DensityLesson";
import { address, lesson, pageState } from "./Exhibit";
import { KMeansLesson } from "./KMeansLesson";
import { TreesLesson } from "./TreesLesson";
import "./article.css";

const LESSONS = [
  { name: "kmeans", title: "k-means", Text: KMeansLesson, teaser: "" },
  {
    name: "trees",
    title: "Trees",
    Text: TreesLesson,
    teaser: "a tree of clusters, which needs no k to begin",
  },
  {
    name: "density",
    title: "Density and Auto",
    Text: DensityLesson,
    teaser: "clusters of any shape, and how Auto chooses",
  },
] as const;

const opened = address.peek();

/** Brings the figure that the address names into view. The first of a lesson is in view at the top. */
function reveal() {
  const { figure } = address.peek();
  if (figure === lesson.peek()) scrollTo(0, 0);
  else document.querySelector(`[data-figure="${figure}"]`)?.scrollIntoView({ block: "start" });
}

function LessonLink({ to, children }: { to: LessonName; children: string }) {
  return (
    <a href={formatAddress({ ...address.value, figure: to })} aria-current={lesson.value === to || undefined}>
      {children}
    </a>
  );
}

export function Learn() {
  useEffect(() => {
    reveal();
    addEventListener("hashchange", ({ newURL }) => {
      // Not `location`, which the delayed rewrite below may have changed back since the link was followed.
      address.value = parseAddress(new URL(newURL).hash);
      requestAnimationFrame(reveal);
    });
  }, []);
  useSignalEffect(() => {
    if (address.value === opened) return;
    // Safari refuses a page that rewrites its address as often as a slider moves.
    const timer = setTimeout(() => history.replaceState(null, "", formatAddress(address.peek())), 120);
    return () => clearTimeout(timer);
  });
  useSignalEffect(() => document.documentElement.setAttribute("data-state", pageState.value));

  const place = LESSONS.findIndex(({ name }) => name === lesson.value);
  const [{ Text }, next] = [LESSONS[place], LESSONS.at(place + 1)];
  return (
    <>
      <Masthead page="learn" />
      <main class="article">
        <nav class="lessons row" aria-label="Lessons">
          {LESSONS.map(({ name, title }, index) => (
            <LessonLink to={name}>{`${index + 1}. ${title}`}</LessonLink>
          ))}
        </nav>
        <Text />
        <p class="onward">
          {next ? (
            <LessonLink to={next.name}>{`Next: ${next.teaser} →`}</LessonLink>
          ) : (
            <a href={siteUrl("index.html")}>Now try a table of your own in the workbench →</a>
          )}
        </p>
        <div class="engine-corner raised">
          <EngineNotice />
        </div>
      </main>
    </>
  );
}
