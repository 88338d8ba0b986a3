// What every figure of a result sits in. It gives the figure a legend, zoom, tooltips and a way to be saved.
import { useSignal } from "@preact/signals";
import { pointer as pixelOf } from "d3";
import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import { useContext, useImperativeHandle, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { over } from "../parts/geometry";
import { useSize, useUnhurried } from "../parts/hooks";
import { TYPE } from "../parts/text";
import type { PageSize, ResultProps } from "../view";
import { type Key, Legend } from "./Legend";
import { onPaper } from "./paper";
import { type Bitmap, blankCanvas, type Picture, type Sheet } from "./picture";
import { adds, Plot, Pointed, type Pointer } from "./pointing";
import { type Spans, Viewport } from "./viewport";
import "../views.css";

interface FrameProps {
  of: ResultProps;
  /** The figure in words. */
  description: string;
  keys: Key[];
  draw(sheet: Sheet): Picture;
  /** The plot's size on paper, where `page` leaves it open. */
  paperSize(page: PageSize, spans: Spans): { width: number; height: number };
  /** How many marks there are to draw. */
  count: number;
  /** The zoom lasts until this changes. */
  subject?: string;
  /** Buttons beside those for zooming. */
  tools?: ComponentChildren;
  /** Keeps the plot's size, even if the legend gains a line. */
  holdsStill?: boolean;
}

/** More marks than this are drawn in a task of their own. */
const MANY_MARKS = 2000;
const REACH = { mouse: 8, finger: 16 };
const ZOOMS = [
  { label: "Show all", icon: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3", keys: "0", by: 0 },
  { label: "Zoom out", icon: "M3 8h10", keys: "-_", by: 0.5 },
  { label: "Zoom in", icon: "M3 8h10M8 3v10", keys: "+=", by: 2 },
];

export function Frame({
  of,
  description,
  keys,
  draw,
  paperSize,
  count,
  subject,
  tools,
  holdsStill,
}: FrameProps) {
  const { ref: plot, width, height } = useSize();
  const viewport = useMemo(() => new Viewport(), [subject]);
  const spans = viewport.spans.value;
  const picture = useUnhurried(
    (): Picture => (width && height ? draw({ width, height, spans, onPaper: false }) : { marks: null }),
    [draw, width, height, spans],
    count > MANY_MARKS,
  );
  viewport.limits = picture?.limits ?? viewport.limits;
  useLayoutEffect(() => viewport.listenTo(plot.current as HTMLElement), [viewport]);
  useImperativeHandle(of.toSvg ?? null, () => (page: PageSize) => {
    const paper = {
      ...paperSize(page, spans),
      title: page.title,
      wholeHeight: page.height,
      description,
      keys,
    };
    return onPaper(paper, (width, height) => draw({ width, height, spans, onPaper: true }));
  });

  const head = useRef<HTMLDivElement>(null);
  const headHeight = useMemo(
    () => (holdsStill ? `${head.current?.offsetHeight}px` : undefined),
    [holdsStill],
  );
  const { pointer, handlers } = usePointer(picture, () => of.onSelect(null));
  function onKeyDown({ key, ctrlKey, metaKey }: KeyboardEvent) {
    const zoom = ZOOMS.find(({ keys }) => keys.includes(key));
    if (zoom && !ctrlKey && !metaKey) viewport.move(zoom.by);
    if (key !== "Escape") return;
    pointer.value = null;
    of.onSelect(null);
  }

  const { isZoomed, canZoomIn } = viewport;
  return (
    <div class={isZoomed ? "figure-frame zoomed" : "figure-frame"}>
      <div ref={head} class="figure-head" style={{ height: headHeight }}>
        <Legend keys={keys} />
        {(isZoomed || canZoomIn) && (
          <div class="figure-tools">
            {ZOOMS.map(({ label, icon, by }) => (
              <Tool
                label={label}
                icon={icon}
                class={by < 1 ? "zoom-out" : undefined}
                title={by ? `${label} (or pinch, or Ctrl and scroll)` : label}
                aria-disabled={by < 1 ? !isZoomed : !canZoomIn}
                onClick={() => viewport.move(by)}
              />
            ))}
            {tools}
          </div>
        )}
      </div>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a click gives it the focus, and so the keys */}
      <div ref={plot} class="figure-plot" tabIndex={-1} onKeyDown={onKeyDown}>
        {picture?.bitmap && <Canvas bitmap={picture.bitmap} />}
        <svg role="img" aria-label={description} {...TYPE} {...handlers}>
          {picture?.marks}
        </svg>
        <Plot.Provider value={{ width, height, viewport, pointer }}>
          {picture?.controls}
          <Hovered picture={picture} />
        </Plot.Provider>
      </div>
    </div>
  );
}

/** `icon` is a path in a square of 16. */
export function Tool({ label, icon, ...button }: Record<"label" | "icon", string> & ButtonHTMLAttributes) {
  return (
    <button type="button" aria-label={label} {...button}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={icon} />
      </svg>
    </button>
  );
}

function usePointer(picture: Picture | undefined, onMiss: () => void) {
  const pointer = useSignal<Pointer | null>(null);
  const isTouch = useRef(false);
  const forget = () => {
    pointer.value = null;
  };
  function pointerOf(event: MouseEvent) {
    const [x, y] = pixelOf(event);
    return { x, y, reach: isTouch.current ? REACH.finger : REACH.mouse };
  }
  function follow(event: PointerEvent) {
    isTouch.current = event.pointerType === "touch";
    pointer.value = isTouch.current || event.buttons ? null : pointerOf(event);
  }
  function onClick(event: MouseEvent) {
    const target = picture?.find?.(pointerOf(event));
    if (!target) return onMiss();
    target.pick?.(adds(event));
    if (!isTouch.current) return;
    // A finger cannot hover, so what it tapped keeps its tooltip until the next touch.
    pointer.value = pointerOf(event);
    addEventListener("pointerdown", forget, { once: true, capture: true });
  }
  const onPointerLeave = () => isTouch.current || forget();
  return { pointer, handlers: { onPointerDown: follow, onPointerMove: follow, onPointerLeave, onClick } };
}

function Hovered({ picture }: { picture?: Picture }) {
  const pointer = useContext(Plot).pointer.value;
  const target = pointer && picture?.find?.(pointer);
  return target && <Pointed target={target} place={[pointer.x, pointer.y]} />;
}

function Canvas({ bitmap }: { bitmap: Bitmap }) {
  const { box, ratio, paint } = bitmap;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const painting = new AbortController();
    paint(
      blankCanvas(ratio * box.width, ratio * box.height, canvas.current as HTMLCanvasElement),
      painting.signal,
    );
    return () => painting.abort();
  }, [bitmap]);
  return <canvas ref={canvas} style={over(box)} />;
}
