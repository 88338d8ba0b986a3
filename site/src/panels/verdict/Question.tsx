import type { ComponentChildren } from "preact";
import type { ClusterProps } from "../../views/evidence/chart";
import { clusterEntry } from "../../views/evidence/chart";
import type { Mount } from "../../views/view";
import { Figure } from "../Figure";
import type { Pending } from "./useCheck";
import "./evidence.css";

interface QuestionProps<T> {
  title: string;
  /** How it is checked, and what that can and cannot tell. */
  about: string;
  answer: Pending<T>;
  children(value: T): ComponentChildren;
}

/** One section of the evidence, in the dialog and in the report alike. */
export function Question<T>({ title, about, answer, children }: QuestionProps<T>) {
  return (
    <section class="question" aria-busy={!answer.value && !answer.error}>
      <header>
        <h3>{title}</h3>
        <p class="help">{about}</p>
      </header>
      <div class="question-answer">
        {answer.value ? (
          children(answer.value)
        ) : (
          <p class={answer.error ? "problem" : "help question-waiting"}>
            {answer.error ?? "Working it out…"}
          </p>
        )}
      </div>
    </section>
  );
}

export function Chart<Props>({ height, ...figure }: { mount: Mount<Props>; props: Props; height: number }) {
  return (
    <div class="question-chart" style={{ height: `${height}px` }}>
      <Figure {...figure} />
    </div>
  );
}

export function Notes({ notes }: { notes: (string | false)[] }) {
  const text = notes.filter(Boolean).join(" ");
  return text ? <p class="help">{text}</p> : null;
}

/** A cluster's shape and name. */
export function ClusterLabel({ index, ...props }: ClusterProps & { index: number }) {
  const { label, colour, shape } = clusterEntry(props, index);
  return (
    <span class="cluster-label">
      <svg viewBox="-8 -8 16 16" aria-hidden="true">
        <path d={shape} fill={colour} />
      </svg>
      {label}
    </span>
  );
}
