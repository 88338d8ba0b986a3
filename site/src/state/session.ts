// Holds the page's state, and does the work that its phase asks for. The latest request wins.
import { batch, computed, signal } from "@preact/signals";
import { type CallOptions, engine, isAbort, type Progress } from "../engine/client";
import { Interruption, Refusal } from "../engine/errors";
import { answer, precomputed, type Shown } from "./answers";
import {
  isRunning,
  type Outcome,
  type PageEvent,
  type PageState,
  reduce,
  START,
  shownWork,
  type Task,
} from "./reducer";
import { until } from "./values";
import { subjectOf, type Workspace } from "./workspace";

export class Session {
  readonly page = signal(START);
  readonly shown = computed(() => this.page.value.shown);
  readonly preview = computed(() => this.page.value.preview);
  readonly error = computed(() => {
    const { phase } = this.page.value;
    return phase.name === "failed" ? phase.problem : null;
  });
  /** Null when nothing is running. */
  readonly progress = signal<Progress | null>(null);
  /** The page's `data-state`. */
  readonly state = computed(() => {
    const { phase, shown, notice } = this.page.value;
    if (this.error.value || notice?.kind === "refused" || engine.status.value.state === "failed")
      return "error";
    if (!shown?.live) return "loading";
    return phase.name === "ready" ? "ready" : "working";
  });
  /** Sees each new state first. A page that stores its work says here under which name. */
  keep = (state: PageState, _before: PageState, _event: PageEvent) => state;
  private running?: AbortController;

  /** Resolves when the task that the event starts, if any, has ended. */
  async dispatch(event: PageEvent): Promise<void> {
    const before = this.page.peek();
    const state = this.keep(reduce(before, event), before, event);
    const { phase, job } = state;
    batch(() => {
      this.page.value = state;
      if (!isRunning(phase)) this.progress.value = null;
      else if (job !== before.job)
        this.progress.value = {
          stage: phase.name === "opening" ? "Opening the table" : "Clustering",
          fraction: 0,
        };
    });
    if (job === before.job) return;
    this.stop();
    if (!isRunning(phase)) return;
    this.running = new AbortController();
    const { signal } = this.running;
    const report = (outcome: Outcome) => void (signal.aborted || this.dispatch({ ...outcome, job }));
    const onProgress = (progress: Progress) => {
      if (!signal.aborted) this.progress.value = progress;
    };
    try {
      report(await this.perform(phase, state.work as Workspace, { signal, onProgress }, report));
    } catch (error) {
      const cause =
        error instanceof Refusal ? "refusal" : error instanceof Interruption ? "interruption" : "other";
      if (!isAbort(error)) report({ type: "failed", problem: (error as Error).message, cause });
    }
  }

  stop(): void {
    this.running?.abort();
  }

  /** The work that the user last asked for, once its clusters are final; or if it fails, what they see. */
  async finished(): Promise<Workspace | null> {
    await until(() => {
      const state = this.page.value;
      const isFinal = state.shown?.live && shownWork(state) === state.work && !state.work?.pending;
      return isFinal || !isRunning(state.phase);
    });
    return shownWork(this.page.peek());
  }

  private async perform(
    task: Task,
    work: Workspace,
    options: CallOptions,
    report: (outcome: Outcome) => void,
  ): Promise<Outcome> {
    if (task.name === "opening") return { type: "opened", ...(await task.load(options)) };
    if (task.name === "checking") return { type: "checked", work: await task.check(work, options) };
    const { display, earlier, pending, source } = work;
    const subject = subjectOf(work);
    const request = {
      subject,
      display,
      naming: work,
      sample: source.data || source.table ? undefined : source.sample,
    };
    if (!this.shown.peek()?.live) {
      // Without the early picture, the live one still comes.
      const early = await precomputed(request).catch(() => null);
      if (early) report({ type: "pictured", shown: early });
    }
    if (pending) {
      const carried = await engine.call(
        "recipes.carry",
        { ...subject, display, earlier, ...pending },
        options,
      );
      return { type: "carried", ...carried };
    }
    const { file } = work.data;
    if (this.preview.peek()?.file !== file) {
      const isNew = this.shown.peek()?.subject.data.file !== file;
      const preview = isNew ? await engine.call("results.preview", subject, options) : null;
      report({ type: "previewed", preview: preview && { ...preview, file } });
    }
    const onEarly = (shown: Shown) => report({ type: "pictured", shown });
    return { type: "answered", shown: await answer(request, this.shown.peek(), options, onEarly) };
  }
}
