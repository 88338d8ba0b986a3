import { useLayoutEffect, useState } from "preact/hooks";
import { openFiles, openSource, openText } from "../../../state/opening";

const isTyping = ({ target }: Event) =>
  Boolean((target as Element).closest?.("dialog, textarea, input:not([type=range], [type=checkbox])"));

/** Makes the whole page take dropped files and pasted cells. */
export function DropTarget() {
  const [hovering, setHovering] = useState(false);

  useLayoutEffect(() => {
    const listeners = new AbortController();
    const on = <Type extends keyof WindowEventMap>(
      type: Type,
      listener: (event: WindowEventMap[Type]) => void,
    ) => addEventListener(type, listener, listeners);
    on("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(true);
    });
    on("dragleave", ({ relatedTarget }) => relatedTarget || setHovering(false));
    on("drop", (event) => {
      setHovering(false);
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!files.length) return;
      event.preventDefault();
      openFiles(files);
    });
    on("paste", (event) => {
      if (isTyping(event)) return;
      // Spreadsheets put a picture of the cells on the clipboard too, so text comes first.
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const files = [...(event.clipboardData?.files ?? [])];
      if (/^https?:\/\/\S+$/.test(text.trim())) openSource({ data: text.trim() });
      else if (files.length && !/[\t\n]/.test(text)) openFiles(files);
      else if (text.trim()) openText(text);
    });
    return () => listeners.abort();
  }, []);

  return hovering ? <div class="drop-target">Drop a table to cluster it</div> : null;
}
