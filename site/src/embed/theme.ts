// Whether someone else's page is light or dark, which need not be what the reader's system prefers.

/** With this style, an element gets `transitionend` whenever the colour of the text around it changes. */
export const TELLS_OF_THEME = "caret-color: lch(from currentcolor l 0 0); transition: color 1ms;";

/** Light text around `element`, which has that style, means a dark page. */
export const isOnDarkPage = (element: Element) =>
  Number.parseFloat(getComputedStyle(element).caretColor.replace("lch(", "")) > 60;

/** `css` as it would apply if the reader's system had this preference. */
export const inTheme = (css: string, dark: boolean) =>
  css.replace(/\(prefers-color-scheme: ?dark\)/g, dark ? "(width >= 0)" : "(width < 0)");
