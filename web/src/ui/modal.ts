/** Attached to a dialog: opens it, and hands the focus back even if it leaves the page without being closed. */
export function modal(dialog: HTMLDialogElement): () => void {
  const opener = document.activeElement;
  dialog.showModal();
  return () => {
    dialog.close();
    if (document.activeElement !== document.body) return;
    if (opener instanceof HTMLElement) opener.focus();
    if (document.activeElement === document.body) document.querySelector("main")?.focus();
  };
}
