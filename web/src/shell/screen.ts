/** Safari lays its on-screen keyboard over the page and scrolls that away, where other browsers shrink the page. */
export function fitAboveKeyboard(): void {
  const viewport = window.visualViewport;
  viewport?.addEventListener("resize", () => {
    const { style, clientHeight } = document.documentElement;
    const covered = viewport.scale < 1.01 && viewport.height < clientHeight - 1;
    style.setProperty("--screen-height", covered ? `${viewport.height}px` : null);
    if (covered) scrollTo(0, 0);
  });
}
