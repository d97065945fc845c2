// Where the focus goes when the user goes to a panel or a tab.

export function enter(view: HTMLElement): void {
  (view.querySelector<HTMLElement>("[data-entrance]") ?? view).focus();
}

/** An attachment for the element that takes the focus, even if it is drawn only after the user has arrived. */
export function entrance(element: HTMLElement): void {
  element.dataset.entrance = "";
  if (document.activeElement === element.closest("[role=tabpanel]")) element.focus();
}
