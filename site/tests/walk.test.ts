// Random use of the page, most of it while something runs. `npx vitest run -t "seed 17$"` replays one walk.
import { randomInt, randomLcg, range } from "d3";
import { expect, test } from "vitest";
import type { Edit } from "../src/protocol";
import { withName } from "../src/state/names";
import { isRunning, type PageEvent, shownWork } from "../src/state/reducer";
import { revised, sameSubject, type Workspace, withDisplay } from "../src/state/workspace";
import { MOST_K, Page, pictureOf, table } from "./page";

const editsOf = (work?: Workspace | null) => work?.data.edits ?? [];
const allNames = ({ names, spare_names }: Workspace) =>
  [...names, ...spare_names.map(({ text }) => text)].filter(Boolean).sort();

function walk(seed: number): void {
  const dice = randomInt.source(randomLcg(seed));
  const pick = <Option>(options: Option[]) => options[dice(options.length)()];
  const page = new Page().open(table());
  const late: PageEvent[] = [];
  const edit = (): Edit => ({ kind: "set", line: dice(2, 9)(), column: 0, text: "1" });
  const hear = () => {
    const names = allNames(page.work);
    page.tell(page.outcome());
    if (page.state.notice?.kind !== "refused") expect(allNames(page.work)).toEqual(names);
  };
  const moves = [
    ...[hear, hear, hear, () => page.finish()],
    () => page.change((work) => revised(work, { k: dice(1, MOST_K + 3)() }), "k"),
    () => page.change((work) => revised(work, { lines: { [dice(2, 9)()]: "skip" } })),
    () => page.change((work) => revised(work, { sheet: pick(["A", undefined]) })),
    () => page.change((work) => revised(work, {}, { ...work.data, edits: [...editsOf(work), edit()] })),
    () => page.change((work) => withDisplay(work, { figure: pick(["map", "lines"]) })),
    () =>
      page.state.phase.name === "ready" &&
      page.change((work) => ({ ...work, ...withName(work, dice(3)(), "a") }), "names"),
    () => page.open(table(pick(["good.csv", "bad.csv"]))),
    () => page.send({ type: "open", load: () => Promise.reject(), arrival: "step" }),
    () => page.go(pick([-1, -1, 1])),
    () => page.send({ type: pick(["release", "back", "retry", "dismiss"] as const) }),
    () => page.send({ type: "edit", on: pick([true, false]) }),
    () =>
      page.state.phase.name === "clustering" &&
      page.tell({ type: "pictured", shown: pictureOf(page.work, false) }),
    () => page.tell({ type: "failed", problem: "Crashed.", cause: "interruption" }),
    () => {
      const before = page.work;
      page.send({ type: "cancel" });
      if (page.work.tableId === before.tableId) expect(editsOf(page.work)).toEqual(editsOf(before));
    },
  ];
  for (let step = 0; step < 300; step++) {
    if (isRunning(page.state.phase)) late.push({ ...page.outcome(), job: page.state.job });
    pick(moves)();
    const { state } = page;
    const stale = late.findLast((event) => "job" in event && event.job !== state.job);
    if (stale) expect(page.send(stale).state).toBe(state);
    if (state.phase.name === "carrying") expect(state.work?.pending).toBeDefined();
    if (state.phase.name !== "ready") {
      // Only finished work is ever returned to.
      expect(state.phase.fallback?.pending).toBeUndefined();
      expect(state.phase.fallback?.data.file.name).not.toBe("bad.csv");
      continue;
    }
    expect(sameSubject(state.shown?.subject, state.work) && state.shown?.live).toBe(true);
    expect([state.shown?.display, shownWork(state), state.work?.pending]).toEqual([
      page.work.display,
      page.work,
      undefined,
    ]);
  }
  // There is always a way on.
  page.finish().send({ type: "back" }).finish();
  expect(page.state.phase.name === "ready" || !shownWork(page.state)).toBe(true);
}

test.each(range(100))("a walk from seed %i", walk);
