import { SAMPLES } from "../../../sources/samples";
import { openSource, openText } from "../../../state/opening";
import { commit, openEditor } from "../../../state/workbench";
import { newWorkspace } from "../../../state/workspace";
import { Dialog } from "../../Dialog";
import { emptyTable } from "../../table/changes";
import { StoredList } from "./StoredList";

/** The ways in other than a file. */
export function OpenDialog({ onClose }: { onClose(): void }) {
  const submit = (open: (text: string) => void) => (event: SubmitEvent) => {
    event.preventDefault();
    open(String(new FormData(event.currentTarget as HTMLFormElement).get("text")));
    onClose();
  };
  const startEmpty = () => {
    onClose();
    commit(newWorkspace(emptyTable()));
    openEditor();
  };
  const openSample = (sample: string) => {
    onClose();
    openSource({ sample });
  };
  return (
    <Dialog title="Open a table" onClose={onClose}>
      <fieldset class="row samples">
        <legend>A sample</legend>
        {SAMPLES.map(({ id, title, blurb }) => (
          <button key={id} type="button" title={blurb} onClick={() => openSample(id)}>
            {title}
          </button>
        ))}
      </fieldset>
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
      <StoredList onOpened={onClose} />
    </Dialog>
  );
}
