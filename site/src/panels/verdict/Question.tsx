import type { ComponentChildren } from "preact";
import "./evidence.css";

/** One section of the evidence, in the dialog and the report. `about` says what the check can and cannot tell. */
export function Question(props: { title: string; about: string; children: ComponentChildren }) {
  return (
    <section class="stack question">
      <h3>{props.title}</h3>
      <div class="stack">{props.children}</div>
      <p class="help">{props.about}</p>
    </section>
  );
}

export function Captioned(props: { title: string; hint: string; children: ComponentChildren }) {
  return (
    <figure class="field">
      <figcaption>
        <strong>{props.title}</strong> <span class="help">{props.hint}</span>
      </figcaption>
      {props.children}
    </figure>
  );
}

export function Notes({ notes }: { notes: (string | false)[] }) {
  const text = notes.filter(Boolean).join(" ");
  return text ? <p class="help">{text}</p> : null;
}
