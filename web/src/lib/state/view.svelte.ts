// What this tab shows: its address, and what is open on top of it.
import { routeOf } from "./routes";

type Dialog = { name: "session"; project: string | null } | { name: "project" };

class View {
  route = $state.raw(routeOf(location));
  dialog = $state.raw<Dialog | null>(null);
  /** Whether the sidebar is out, on a screen too narrow to hold it always. */
  drawer = $state(false);

  go(path: string): void {
    if (path !== location.pathname + location.search) history.pushState(null, "", path);
    this.arrive();
  }

  arrive = (): void => {
    this.route = routeOf(location);
    this.dialog = null;
    this.drawer = false;
  };

  /** Follows a plain click on a link to one of our pages without loading the page again. */
  follow = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link || link.target || link.origin !== location.origin) return;
    event.preventDefault();
    this.go(link.pathname + link.search);
  };
}

export const view = new View();
