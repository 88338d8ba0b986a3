import { expect, test } from "vitest";
import type { Edit, Recipe } from "../src/protocol";
import { withName } from "../src/state/names";
import { shownWork } from "../src/state/reducer";
import { revised, type Workspace, withDisplay } from "../src/state/workspace";
import { Page, pictureOf, table } from "./page";

const ready = (recipe: Recipe = { k: 3 }) => new Page().open(table("table.csv", { recipe })).finish();
const set = (change: Recipe) => (work: Workspace) => revised(work, change);
const name = (cluster: number, text: string) => (work: Workspace) => ({
  ...work,
  ...withName(work, cluster, text),
});
const EDIT: Edit = { kind: "set", line: 4, column: 1, text: "7" };
const edit = (work: Workspace) => revised(work, {}, { ...work.data, edits: [EDIT] });

test("a change is carried, then clustered, and the figure stays until then", () => {
  const page = ready();
  const first = page.work;
  const phases = [page.change(set({ k: 4 })).state.phase.name, page.tell(page.outcome()).state.phase.name];
  expect(shownWork(page.state)).toBe(first);
  expect([...phases, page.finish().state.phase.name]).toEqual(["carrying", "clustering", "ready"]);
  expect(shownWork(page.state)?.recipe).toEqual({ k: 4 });
});

test("changes that the engine has yet to carry all start from the last that it did", () => {
  const page = ready({ k: 3, merge: "1+2" })
    .change(set({ height: 2 }))
    .change(set({ scale: undefined }));
  page.change((work) => withDisplay(work, { figure: "map", flipped: [9] }));
  expect(page.work.recipe).toEqual({ merge: "1+2", height: 2 });
  expect(page.work.pending?.before.recipe).toEqual({ k: 3, merge: "1+2" });
  expect(page.work.pending?.named).toEqual(["k", "height", "scale", "figure"]);
});

test("an answer to an earlier request is ignored", () => {
  const page = ready().change(set({ k: 4 }));
  const late = { ...page.outcome(), job: page.state.job };
  const { state } = page.change(set({ k: 5 }));
  expect(page.send(late).state).toBe(state);
});

test("typing a name is one step however slow it is, and so is using all the suggested names", () => {
  const page = ready();
  for (const text of ["O", "Ow", "Owl"]) page.change(name(0, text), "names").finish();
  page.send({ type: "release" }).change(name(1, "Wren"), "names").change(name(2, "Swan"), "names").finish();
  expect(page.entries.map(({ names }) => names)).toEqual([[], ["Owl"], ["Owl", "Wren", "Swan"]]);
});

test("what a change dropped is told until the next step", () => {
  const page = ready({ k: 3, merge: "1+2" }).change(set({ k: 2 }), "k");
  page.tell({ type: "carried", recipe: { k: 2 }, display: {}, earlier: [], edits: null, note: "Gone." });
  expect(page.change(set({ k: 1 }), "k").finish().state.notice).toEqual({ kind: "dropped", text: "Gone." });
  expect(page.go(-1).state).toMatchObject({ notice: null, work: { recipe: { merge: "1+2" } } });
});

test("Cancel takes back a skipped line, and leaves an edit on its own line", () => {
  const page = ready()
    .change(edit)
    .change(set({ lines: { 2: "skip" } }))
    .send({ type: "cancel" })
    .finish();
  expect([page.work.recipe, page.work.data.edits]).toEqual([{ k: 3 }, [EDIT]]);
  expect(page.state.notice).toMatchObject({ kind: "cancelled", work: { recipe: { lines: { 2: "skip" } } } });
});

test("Cancel never moves an edit to another sheet, and stops if there is nothing else to take back", () => {
  const page = ready()
    .change(set({ sheet: "B" }))
    .change(edit)
    .send({ type: "cancel" });
  expect(page.state).toMatchObject({ phase: { name: "failed" }, work: { recipe: { sheet: "B" } } });
  expect(page.send({ type: "back" }).finish().work.data.edits).toBeUndefined();
  expect(page.go(-1).work.data.edits).toEqual([EDIT]);
});

test("Cancel before any result says so, and another try goes on", () => {
  const page = new Page().open(table()).send({ type: "cancel" });
  expect(page.state.phase).toMatchObject({ name: "failed", problem: "Cancelled before there was a result." });
  expect(page.send({ type: "retry" }).finish().state.phase.name).toBe("ready");
});

test("a refused choice stays in the controls, and can be taken back", () => {
  const page = ready()
    .change(set({ k: 500 }))
    .finish();
  expect([page.state.phase.name, page.work.recipe.k, shownWork(page.state)?.recipe.k]).toEqual([
    "failed",
    500,
    3,
  ]);
  expect(page.send({ type: "back" }).finish().work.recipe.k).toBe(3);
});

test("a refused file is put aside, but not while its dialog is open", () => {
  const page = ready().open(table("bad.csv")).finish();
  const seen = () => [page.work.data.file.name, page.state.notice?.kind];
  expect(seen()).toEqual(["table.csv", "refused"]);
  page.send({ type: "edit", on: true }).finish();
  expect(seen()).toEqual(["bad.csv", undefined]);
  page.send({ type: "edit", on: false }).finish();
  expect(seen()).toEqual(["table.csv", "refused"]);
});

test("the table's dialog follows Undo, and closes for another table", () => {
  const page = ready().send({ type: "edit", on: true }).change(edit).go(-1);
  expect([page.state.editing, page.work.data.edits]).toEqual([true, undefined]);
  expect(page.open(table("other.csv")).state.editing).toBe(false);
});

test("stored work is checked even if a name is typed meanwhile, and offers a fresh start if it is outdated", () => {
  const [page, stored] = [new Page(), table()];
  page.send({ type: "open", load: async () => ({ work: stored }), arrival: "step" });
  page.tell({ type: "opened", work: stored, check: async (work) => work }).change(name(0, "Owl"));
  expect(page.state.phase.name).toBe("checking");
  page.tell({ type: "checked", work: { ...page.work, data: table("kept.covey").data } }).finish();
  expect(page.work.names).toEqual(["Owl"]);
  expect(page.state.notice).toMatchObject({ kind: "outdated", work: { data: stored.data, names: [] } });
});

test("a provisional answer shows, but is no result to return to", () => {
  const page = ready().change(set({ algorithm: "auto" }));
  page.tell(page.outcome()).tell({ type: "pictured", shown: pictureOf(page.work, false) });
  expect([page.state.phase.name, shownWork(page.state)]).toEqual(["provisional", page.work]);
  expect(page.send({ type: "cancel" }).finish().work.recipe).toEqual({ k: 3 });
});
