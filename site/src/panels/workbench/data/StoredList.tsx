import { useState } from "preact/hooks";
import { openStored } from "../../../state/opening";
import { copyId, forgetAllStored, forgetStored, listStored, type Stored } from "../../../state/storage/store";
import { workspace } from "../../../state/workbench";
import { counted } from "../../../views/numbers";
import { Button } from "../../controls";
import { useAsync } from "../../useAnswer";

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
  const [confirming, setConfirming] = useState(false);
  const [changes, setChanges] = useState(0);
  const refresh = () => setChanges((count) => count + 1);
  // Where storage is denied there is nothing to list, and the workbench already says so.
  const { answer: stored = [] } = useAsync(listStored, [changes]);
  const { answer: persisted = true } = useAsync(
    async () => (await navigator.storage?.persisted?.()) ?? false,
    [],
  );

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
      <ul class="plain stored">
        {stored.map((record) => (
          <li key={record.id} class="row stretch">
            <div class="help">
              <Button
                label={record.title}
                class="link clip"
                aria-describedby={`stored-${record.id}`}
                onClick={() => openStored(record.id).then(onOpened)}
              />
              <div id={`stored-${record.id}`}>{describe(record)}</div>
            </div>
            <Button
              label="Forget"
              aria-label={`Forget ${record.title}`}
              aria-describedby={`stored-${record.id}`}
              onClick={() => forgetStored(record).then(refresh)}
            />
          </li>
        ))}
      </ul>
      {stored.length > 0 && (
        <div class="row">
          <Button
            label={confirming ? "Keep them" : "Forget all stored data"}
            aria-expanded={confirming}
            onClick={() => setConfirming(!confirming)}
          />
          {confirming && (
            <Button
              label={`Yes, forget ${counted(stored.length, "table")}`}
              class="problem"
              onClick={() => forgetAllStored().then(refresh)}
            />
          )}
          <span class="help" role="status">
            {confirming && "Their edits and names go too. This cannot be undone."}
          </span>
        </div>
      )}
    </section>
  );
}
