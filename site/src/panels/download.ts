/** The start of the name of a download made from `file`. */
export const stemOf = (file: File) => file.name.replace(/\.\w+(\.gz)?$/, "");

/** Hands a file to the browser's downloads. */
export function download(file: File): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.name;
  link.click();
  // Safari reads the address only after asking the user.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
