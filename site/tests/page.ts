// The reducer between a stand-in for the engine and one for the browser's history.
import type { Shown } from "../src/state/answers";
import { isRunning, type Outcome, type PageEvent, reduce, START } from "../src/state/reducer";
import { newWorkspace, subjectOf, type Workspace } from "../src/state/workspace";

/** The stand-in refuses a greater k, and any file called bad.csv. */
export const MOST_K = 8;

export const table = (name = "table.csv", rest: Partial<Workspace> = {}) =>
  newWorkspace({ file: new File([], name) }, rest);

/** Names come back on the cluster that they were taken from. */
export function pictureOf(work: Workspace, live = true): Shown {
  const names = [...work.names];
  for (const { text, origin } of work.spare_names) names[origin?.cluster ?? 0] = text;
  const naming = { names: Array.from(names, (name) => name ?? ""), anchors: [], spare_names: [] };
  return { subject: subjectOf(work), display: work.display, naming, live } as unknown as Shown;
}

export class Page {
  state = START;
  entries: Workspace[] = [];
  at = -1;

  get work(): Workspace {
    return this.state.work as Workspace;
  }

  send(event: PageEvent): this {
    const before = this.state;
    this.state = reduce(Object.freeze(before), event);
    if (this.state.steps > before.steps) this.entries.length = ++this.at;
    if (this.state.work) this.entries[this.at] = Object.freeze(this.state.work);
    return this;
  }

  open(work: Workspace): this {
    return this.send({ type: "open", load: async () => ({ work }), arrival: "step" }).tell({
      type: "opened",
      work,
    });
  }

  change(how: (work: Workspace) => Workspace, gesture?: string): this {
    return this.send({ type: "change", work: how(this.work), gesture });
  }

  go(steps: number): this {
    const work = this.entries[this.at + steps];
    if (!work) return this;
    this.at += steps;
    return this.send({ type: "arrive", work, arrival: "visit" });
  }

  tell(outcome: Outcome): this {
    return this.send({ ...outcome, job: this.state.job });
  }

  /** What the engine would say next. */
  outcome(): Outcome {
    const { work, state } = this;
    const { recipe, display, earlier } = work;
    if (state.phase.name === "opening") return { type: "failed", problem: "Offline.", cause: "interruption" };
    if (state.phase.name === "checking") return { type: "checked", work };
    if (work.pending) return { type: "carried", recipe, display, earlier, edits: null, note: null };
    if (work.data.file.name === "bad.csv" || Number(recipe.k) > MOST_K)
      return { type: "failed", problem: "No.", cause: "refusal" };
    return { type: "answered", shown: pictureOf(work) };
  }

  finish(): this {
    for (let turn = 0; isRunning(this.state.phase); turn++) {
      if (turn > 9) throw new Error("The page never comes to rest.");
      this.tell(this.outcome());
    }
    return this;
  }
}
