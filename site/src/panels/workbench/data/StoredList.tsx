import { useEffect, useState } from "preact/hooks";
import { openStored } from "../../../state/opening";
import { copyId, forgetAllStored, forgetStored, listStored, type Stored } from "../../../state/storage/store";
import { workspace } from "../../../state/workbench";
import { counted } from "../../../views/numbers";

/** What tells two tables of one name apart. */
function describe({ id, tableId, savedAt, settled, edits, names }: Stored): string {
  const now = workspace.peek();
  const isOpen = id === now?.source.work || (tableId === now?.tableId && id === copyId(tableId));
  const time = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  const named = names.filter(Boolean).slice(0, 3);
  const parts = [
    isOpen ? "Open now" : time,
    settled?.summary,
    edits.length && counted(edits.length, "edit"),
    named.map((name) => `“${name}”`).join(", "),
  ];
  return parts.filter(Boolean).join(" · ");
}

export function StoredList({ onOpened }: { onOpened(): void }) {
  const [stored, setStored] = useState<Stored[]>([]);
  const [confirming, setConfirming] = useState(false);
  const [persisted, setPersisted] = useState(true);
  // Where storage is denied there is nothing to list, and the workbench already says so.
  const refresh = () => listStored().then(setStored, () => setStored([]));
  useEffect(() => {
    refresh();
    Promise.resolve(navigator.storage?.persisted?.() ?? false).then(setPersisted, () => {});
  }, []);

  return (
    <section class="stack" aria-labelledby="stored-title">
      <h3 id="stored-title">Stored in this browser</h3>
      <p class="help" role="status">
        {stored.length
          ? "Your tables and choices are kept here, so that a reload loses nothing."
          : "Nothing is stored. A table is kept here when you open or change it, so that a reload loses nothing."}
        {stored.length > 0 &&
          !persisted &&
          " This browser may clear them if you stay away, so download a project of what matters."}
      </p>
      <ul class="stored">
        {stored.map((record) => (
          <li key={record.id}>
            <button
              type="button"
              class="quiet"
              aria-describedby={`stored-${record.id}`}
              onClick={() => openStored(record.id).then(onOpened)}
            >
              {record.title}
            </button>
            <span class="help" id={`stored-${record.id}`}>
              {describe(record)}
            </span>
            <button
              type="button"
              aria-label={`Forget ${record.title}`}
              aria-describedby={`stored-${record.id}`}
              onClick={() => forgetStored(record).then(refresh)}
            >
              Forget
            </button>
          </li>
        ))}
      </ul>
      {stored.length > 0 && (
        <div class="row">
          <button type="button" aria-expanded={confirming} onClick={() => setConfirming(!confirming)}>
            {confirming ? "Keep them" : "Forget all stored data"}
          </button>
          {confirming && (
            <button type="button" class="danger" onClick={() => forgetAllStored().then(refresh)}>
              Yes, forget {counted(stored.length, "table")}
            </button>
          )}
          <span class="help" role="status">
            {confirming && "Their edits and names go too. This cannot be undone."}
          </span>
        </div>
      )}
    </section>
  );
}
