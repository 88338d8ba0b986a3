// Every style that an embed uses, as one sheet for shadow roots.
const SHEETS = import.meta.glob<string>(
  [
    "../styles/base.css",
    "../engine/notices.css",
    "../views/views.css",
    "../lessons/{figures,marks}.css",
    "./{embed,host}.css",
  ],
  { query: "?inline", import: "default", eager: true },
);

let sheet: CSSStyleSheet | undefined;

export function shadowStyles(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    // The base goes first, so that the rest override it.
    const { "../styles/base.css": base, ...rest } = SHEETS;
    // A shadow root does not shield rem from the host page, which may have set it to anything.
    const css = [base, ...Object.values(rest)].join("\n");
    sheet.replaceSync(css.replace(/([\d.]+)rem\b/g, (_, size) => `${size * 16}px`));
  }
  return sheet;
}
