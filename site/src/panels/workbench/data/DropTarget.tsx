import { useState } from "preact/hooks";
import { openFiles, openSource, openText } from "../../../state/opening";
import { useWindowEvents } from "../../../views/parts/hooks";

const isTyping = ({ target }: Event) =>
  Boolean((target as Element).closest?.("dialog, textarea, input:not([type=range], [type=checkbox])"));

/** Makes the whole page take dropped files and pasted cells. */
export function DropTarget() {
  const [hovering, setHovering] = useState(false);

  useWindowEvents({
    dragover(event) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(true);
    },
    dragleave: ({ relatedTarget }) => relatedTarget || setHovering(false),
    drop(event) {
      setHovering(false);
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!files.length) return;
      event.preventDefault();
      openFiles(files);
    },
    paste(event) {
      if (isTyping(event)) return;
      // Spreadsheets put a picture of the cells on the clipboard too, so text comes first.
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const files = [...(event.clipboardData?.files ?? [])];
      if (/^https?:\/\/\S+$/.test(text.trim())) openSource({ data: text.trim() });
      else if (files.length && !/[\t\n]/.test(text)) openFiles(files);
      else if (text.trim()) openText(text);
    },
  });

  return hovering ? <div class="drop-target">Drop a table to cluster it</div> : null;
}
