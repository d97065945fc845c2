// Where the focus goes when the user goes to a panel or a tab.

export function land(view: HTMLElement): void {
  (view.querySelector<HTMLElement>("[data-landing]") ?? view).focus();
}

/** An attachment for the element that takes the focus, even if it is drawn only after the user has arrived. */
export function landing(element: HTMLElement): void {
  element.dataset.landing = "";
  if (document.activeElement === element.closest("[role=tabpanel]")) element.focus();
}
