import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import "./tabs.css";

export interface Tab {
  title: string;
  /** The answer in a few words, so that the row of tabs can be read as a whole. */
  gist: string | undefined;
  panel: ComponentChildren;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  const [chosen, choose] = useState(0);
  const id = useId();
  const onKeyDown = (event: KeyboardEvent) => {
    const last = tabs.length - 1;
    const wanted = { ArrowRight: chosen + 1, ArrowLeft: chosen + last, Home: 0, End: last }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    choose(wanted % tabs.length);
    document.getElementById(`${id}-${wanted % tabs.length}`)?.focus();
  };
  return (
    <>
      <div class="evidence-tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map(({ title, gist }, index) => (
          <button
            type="button"
            role="tab"
            key={title}
            id={`${id}-${index}`}
            aria-selected={index === chosen}
            aria-controls={id}
            tabIndex={index === chosen ? 0 : -1}
            onClick={() => choose(index)}
          >
            <strong>{title}</strong> <span>{gist ?? "…"}</span>
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a panel may hold nothing else to take the focus */}
      <div class="evidence-panel" role="tabpanel" id={id} aria-labelledby={`${id}-${chosen}`} tabIndex={0}>
        {tabs[chosen].panel}
      </div>
    </>
  );
}
