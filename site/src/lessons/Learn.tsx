import { useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { siteUrl } from "../engine/assets";
import { EngineNotice } from "../engine/EngineNotice";
import { OfflineNotice } from "../engine/OfflineNotice";
import { Masthead } from "../panels/Masthead";
import { formatAddress, parseAddress } from "./address";
import { address, lesson, pageState } from "./Exhibit";
import { KMeansLesson } from "./KMeansLesson";
import { TreesLesson } from "./TreesLesson";
import "./article.css";

const opened = address.peek();

/** Brings the figure that the address names into view. The first of a lesson is in view at the top. */
function reveal() {
  const { figure } = address.peek();
  if (figure === lesson.peek()) scrollTo(0, 0);
  else document.querySelector(`[data-figure="${figure}"]`)?.scrollIntoView({ block: "start" });
}

function LessonLink({ to, children }: { to: "kmeans" | "trees"; children: string }) {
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
  useEffect(
    () =>
      pageState.subscribe((state) => {
        document.documentElement.dataset.state = state;
      }),
    [],
  );

  const first = lesson.value === "kmeans";
  return (
    <>
      <Masthead page="learn">
        <OfflineNotice />
      </Masthead>
      <main class="article">
        <nav class="lessons" aria-label="Lessons">
          <LessonLink to="kmeans">1. k-means</LessonLink>
          <LessonLink to="trees">2. Trees</LessonLink>
        </nav>
        {first ? <KMeansLesson /> : <TreesLesson />}
        <p class="onward">
          {first ? (
            <LessonLink to="trees">Next: a tree of clusters, which needs no k to begin →</LessonLink>
          ) : (
            <a href={siteUrl("index.html")}>Now try a table of your own in the workbench →</a>
          )}
        </p>
        <div class="engine-corner">
          <EngineNotice />
        </div>
      </main>
    </>
  );
}
