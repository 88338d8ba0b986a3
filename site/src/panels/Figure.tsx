import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Mount, View } from "../views/view";

interface FigureProps<Props, V extends View<Props>> {
  mount: Mount<Props, V>;
  props: Props;
  class?: string;
  /** Updates the view after the page has been painted, in a task of its own. */
  late?: boolean;
  /** Receives the mounted view, to save it. */
  viewRef?: { current: V | null };
}

/** Keeps a D3 view mounted and up to date inside a Preact tree. */
export function Figure<Props, V extends View<Props>>(figure: FigureProps<Props, V>) {
  const root = useRef<HTMLDivElement>(null);
  const ownRef = useRef<V | null>(null);
  const { mount, props, late, viewRef: view = ownRef } = figure;

  useLayoutEffect(() => {
    const mounted = mount(root.current as HTMLElement);
    view.current = mounted;
    return () => {
      mounted.destroy();
      if (view.current === mounted) view.current = null;
    };
  }, [mount]);
  useLayoutEffect(() => (late ? undefined : view.current?.update(props)), [mount, props]);
  useEffect(() => (late ? view.current?.update(props) : undefined), [mount, props]);

  return <div ref={root} class={figure.class} />;
}
