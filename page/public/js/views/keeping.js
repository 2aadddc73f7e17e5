// Keeping what the page has stored: whether the browser may clear it, and a backup of it.

import { isStatic } from "../backend/index.js";
import { exportAll, importAll } from "../storage/backup.js";
import { find, onClicks, setText } from "../ui/dom.js";
import { download } from "../ui/give.js";
import { complain, tell } from "../ui/notice.js";
import { counted } from "../ui/words.js";

/** @param {() => Promise<void>} imported */
export async function renderKeeping(imported) {
  const picker = find("backup-file", HTMLInputElement);
  /** @param {File} file */
  const restore = async (file) => {
    const { boards, jobs } = await importAll(await file.text());
    await imported();
    tell(`Added ${counted(boards, "board")}${isStatic ? ` and ${counted(jobs, "result")}` : ""}.`);
  };
  const save = async () => download(await exportAll(), `floodq-backup-${new Date().toJSON().slice(0, 10)}.json`);
  picker.onchange = () => {
    if (picker.files?.[0]) restore(picker.files[0]).catch(complain);
    picker.value = "";
  };
  onClicks({ "export-all": () => save().catch(complain), "import-all": () => picker.click() });
  const isSafe = await navigator.storage?.persisted().catch(() => false);
  const place = `Your boards${isStatic ? " and results" : ""} are kept in this browser only`;
  setText("keeping", isSafe ? `${place}.` : `${place}, which may clear them when space is short.`);
}
