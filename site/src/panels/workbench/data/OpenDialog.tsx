import { useEffect, useState } from "preact/hooks";
import { openSource, openStored, openText } from "../../../state/opening";
import { forgetAllStored, forgetStored, listStored, type Stored } from "../../../state/storage";
import { commit, editing, stopStoring, workspace } from "../../../state/workbench";
import { newWorkspace } from "../../../state/workspace";
import { Dialog } from "../../Dialog";
import { emptyTable } from "../../table/TableDialog";

/** The ways in other than a file. */
export function OpenDialog({ onClose }: { onClose(): void }) {
  const submit = (open: (text: string) => void) => (event: SubmitEvent) => {
    event.preventDefault();
    open(String(new FormData(event.currentTarget as HTMLFormElement).get("text")));
    onClose();
  };
  const startEmpty = () => {
    onClose();
    editing.value = true;
    commit(newWorkspace(emptyTable()));
  };
  return (
    <Dialog title="Open a table" onClose={onClose}>
      <form class="field" onSubmit={submit((address) => openSource({ data: address.trim() }))}>
        <label for="address">From an address</label>
        <div class="row stretch-first">
          <input
            id="address"
            name="text"
            inputMode="url"
            required
            placeholder="A CSV file or a Google Sheet"
          />
          <button type="submit">Fetch</button>
        </div>
      </form>
      <form class="field" onSubmit={submit(openText)}>
        <label for="pasted">Paste cells from a spreadsheet</label>
        <textarea id="pasted" name="text" rows={4} required wrap="off" spellcheck={false} />
        <div class="row">
          <button type="submit">Cluster these cells</button>
          <button type="button" class="quiet" onClick={startEmpty}>
            Start from an empty table
          </button>
        </div>
      </form>
      <StoredList onClose={onClose} />
    </Dialog>
  );
}

function StoredList({ onClose }: { onClose(): void }) {
  const [stored, setStored] = useState<Stored[]>([]);
  // Where storage is denied there is nothing to list, and the workbench already says so.
  const refresh = () => listStored().then(setStored, () => setStored([]));
  useEffect(() => void refresh(), []);

  const forget = (record?: Stored) => {
    if (!record || record.id === workspace.peek()?.source.work) stopStoring();
    (record ? forgetStored(record) : forgetAllStored()).then(refresh);
  };
  return (
    <section class="stack" aria-labelledby="stored-title">
      <h3 id="stored-title">Stored in this browser</h3>
      <p class="help">
        {stored.length
          ? "Your tables and choices are kept here, so that a reload loses nothing."
          : "Nothing is stored. Tables that you open are kept here, so that a reload loses nothing."}
      </p>
      <ul class="stored">
        {stored.map((record) => (
          <li key={record.id}>
            <button type="button" class="quiet" onClick={() => openStored(record.id).then(onClose)}>
              {record.title}
            </button>
            <span class="help">
              {new Date(record.savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
            </span>
            <button type="button" aria-label={`Forget ${record.title}`} onClick={() => forget(record)}>
              Forget
            </button>
          </li>
        ))}
      </ul>
      {stored.length > 0 && (
        <div>
          <button type="button" onClick={() => forget()}>
            Forget all stored data
          </button>
        </div>
      )}
    </section>
  );
}
