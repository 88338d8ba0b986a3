// What is worked out about the result on screen, in the background: its profiles, and then its verdict.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { engine, follow, type Load, type Outcome } from "../engine/client";
import type { Assessment, Profiles, Subject } from "../protocol";
import { pause } from "./values";
import { session, shownWorkspace } from "./workbench";

/** Dragging the cut or the slider makes results faster than they are worth checking. */
const SETTLE_MS = 120;

const analysis = computed(() => session.shown.value?.analysis);

/** `ask` runs for each new result, and when a signal that it reads changes. No outcome outlives its result. */
function aboutResult<T>(ask: (subject: Subject) => Load<T> | undefined): ReadonlySignal<Outcome<T>> {
  const latest = signal<Outcome<T> & { of?: unknown }>({});
  effect(() => {
    const [of, shown] = [analysis.value, session.shown.peek()];
    const load = shown && ask(shown.subject);
    if (load) return follow(load, (outcome) => (latest.value = { ...outcome, of }));
  });
  return computed(() => (latest.value.of === analysis.value ? latest.value : {}));
}

const described = aboutResult<Profiles>(
  (subject) => (options) => engine.call("results.profiles", subject, { ...options, background: true }),
);

/** A sample's first profiles are the build's. They serve until the engine's come, if its result is the same. */
const resultKey = computed(() => JSON.stringify([session.shown.value?.sample, analysis.value?.recipe]));
const built = computed(() => (resultKey.value ? session.shown.peek()?.profiles : undefined));

/** Empty until they have come. */
export const profiles = computed(() => (described.value.answer ?? built.value)?.clusters ?? []);

/** What the cards call each cluster: the user's name, or else the suggested one. */
export const cardNames = computed(() => {
  const own = shownWorkspace.value?.names ?? [];
  const length = Math.max(own.length, profiles.value.length);
  return Array.from(
    { length },
    (_, cluster) => own[cluster] || (profiles.value[cluster]?.suggested_name ?? ""),
  );
});

const tries = signal(0);
export const checkAgain = () => tries.value++;

/** Undefined until the suggested names are known, so that the verdict's first words have them. */
const verdictKey = computed(() =>
  described.value.answer || described.value.error
    ? JSON.stringify([cardNames.value, tries.value])
    : undefined,
);

export const verdict = aboutResult<Assessment>((subject) => {
  if (!verdictKey.value) return;
  const request = { ...subject, names: cardNames.peek() };
  return (options) =>
    pause(SETTLE_MS).then(() => engine.call("assess.verdict", request, { ...options, background: true }));
});

export const assessment = computed(() => verdict.value.answer);
