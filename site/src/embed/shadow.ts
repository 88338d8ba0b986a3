// Every style that an embed uses, as one sheet for shadow roots. The build fails if one is missing.
import { inTheme, TELLS_OF_THEME } from "./theme";

const SHEETS = import.meta.glob<string>(
  ["../styles/base.css", "../views/**/*.css", "../lessons/figures.css", "./{embed,host}.css"],
  { query: "?inline", import: "default", eager: true },
);

const made = new Map<boolean, CSSStyleSheet>();

export function shadowStyles(dark: boolean): CSSStyleSheet {
  let sheet = made.get(dark);
  if (!sheet) {
    // The base goes first, so that the rest override it.
    const { "../styles/base.css": base, ...rest } = SHEETS;
    const css = [base, ...Object.values(rest), `:host { ${TELLS_OF_THEME} }`]
      .join("\n")
      // A shadow root does not shield rem from the host page, which may have set it to anything.
      .replace(/([\d.]+)rem\b/g, (_, size) => `${size * 16}px`);
    sheet = new CSSStyleSheet();
    sheet.replaceSync(inTheme(css, dark));
    made.set(dark, sheet);
  }
  return sheet;
}
