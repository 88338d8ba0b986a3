// The anywidget. The page runs in a frame, so that each view has its own state, styles and keys.
import { inTheme, isOnDarkPage, TELLS_OF_THEME } from "../embed/theme";
import type { FromKernel, ToKernel } from "../engine/kernel";
import type { Opening, Report, State } from "./messages";

/** The bundle of `page.tsx`. The build sets it. */
declare const NOTEBOOK_PAGE: { script: string; style: string };

interface Traits {
  _file: Opening["file"];
  _choices: State["choices"];
  _selected: DataView;
}

type OnMessage = (content: FromKernel["content"], buffers?: DataView[]) => void;

/** As much of anywidget's model as is used. */
interface Model {
  get<Name extends keyof Traits>(name: Name): Traits[Name];
  set<Name extends keyof Traits>(name: Name, value: Traits[Name]): void;
  save_changes(): void;
  send(content: object, callbacks: undefined, buffers: ArrayBuffer[]): void;
  on(event: string, listener: OnMessage): void;
  off(event: string, listener: OnMessage): void;
}

const FIRST_HEIGHT = "640px";
const CHANGES = ["change:_choices", "change:_selected"];

const copied = ({ buffer, byteOffset, byteLength }: DataView) =>
  buffer.slice(byteOffset, byteOffset + byteLength) as ArrayBuffer;

function matchTheme(frame: HTMLIFrameElement): void {
  const style = frame.contentDocument?.querySelector("style");
  const css = inTheme(NOTEBOOK_PAGE.style, isOnDarkPage(frame));
  if (style && style.textContent !== css) style.textContent = css;
}

const stateOf = (model: Model): State => ({
  choices: model.get("_choices"),
  selected: new Uint8Array(copied(model.get("_selected"))),
});

/** Starts the page in a frame that has just loaded. */
function startPage(frame: HTMLIFrameElement, model: Model) {
  const page = frame.contentDocument as Document;
  page.head.append(page.createElement("style"));
  matchTheme(frame);
  page.head.append(Object.assign(page.createElement("script"), { text: NOTEBOOK_PAGE.script }));

  const [kernel, reports] = [new MessageChannel(), new MessageChannel()];
  kernel.port1.onmessage = ({ data }: MessageEvent<ToKernel>) =>
    model.send(data.content, undefined, data.buffers);
  let own: State["choices"] | undefined;
  reports.port1.onmessage = ({ data }: MessageEvent<Report>) => {
    if ("height" in data) {
      frame.style.height = `${data.height}px`;
      return;
    }
    own = data.state.choices;
    model.set("_choices", own);
    model.set("_selected", new DataView(data.state.selected.buffer));
    model.save_changes();
  };
  const opening: Opening = { file: model.get("_file"), ...stateOf(model) };
  frame.contentWindow?.postMessage(opening, "*", [kernel.port2, reports.port2]);
  // A view that changes anything sets new choices, so those tell whose change it was.
  const follow = () => model.get("_choices") === own || reports.port1.postMessage(stateOf(model));
  return { port: kernel.port1, follow };
}

function render({ model, el }: { model: Model; el: HTMLElement }) {
  const frame = document.createElement("iframe");
  frame.title = "Covey";
  frame.srcdoc = '<!doctype html><html lang="en"><title>Covey</title><body></body></html>';
  frame.style.cssText = `display: block; box-sizing: content-box; width: calc(100% - 2px);
    height: ${FIRST_HEIGHT}; border: 1px solid #8884; border-radius: 8px; ${TELLS_OF_THEME}`;
  frame.addEventListener("transitionend", () => matchTheme(frame));
  // JupyterLab hides everything while it changes its theme, so that no transition runs. It marks the body.
  const themes = new MutationObserver(() => matchTheme(frame));
  themes.observe(document.body, { attributes: true });

  let page: ReturnType<typeof startPage> | undefined;
  // A frame loads again whenever its cell is moved.
  frame.addEventListener("load", () => {
    page?.port.close();
    page = startPage(frame, model);
  });
  const relay: OnMessage = (content, views = []) => {
    const message: FromKernel = { content, buffers: views.map(copied) };
    page?.port.postMessage(message, message.buffers);
  };
  // Once both traits are set.
  const changed = () => queueMicrotask(() => page?.follow());
  model.on("msg:custom", relay);
  for (const event of CHANGES) model.on(event, changed);
  el.append(frame);
  return () => {
    model.off("msg:custom", relay);
    for (const event of CHANGES) model.off(event, changed);
    themes.disconnect();
    frame.remove();
  };
}

export default { render };
