import { deck } from "../lib/state/deck.svelte";
import { view } from "../lib/state/view.svelte";
import { fullPath } from "./folders";

export async function openProject(folder: string): Promise<void> {
  const project = await deck.call("projects/add", { folder: fullPath(folder) });
  deck.projects.set(project.id, project);
  view.go(`/?project=${project.id}`);
}
