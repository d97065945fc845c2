import type { Branch } from "../lib/api/types";
import type { PickerItem } from "../ui/picker";

const SHOWN = 50;

/** The branches that hold the text, and then the text itself, which may name a tag or a commit. */
export function baseChoices(branches: Branch[], query: string): (PickerItem & { name: string })[] {
  const text = query.trim();
  const found = branches
    .filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()))
    .toSorted((a, b) => +(b.name === text) - +(a.name === text))
    .slice(0, SHOWN)
    .map(({ name, remote, checked_out }) => ({
      id: `${remote} ${name}`,
      name,
      label: name,
      detail: checked_out ? "checked out" : remote ? "remote" : "",
    }));
  const typed = { id: "typed", name: text, label: text, detail: "as a tag or commit" };
  return text && found[0]?.name !== text ? [...found, typed] : found;
}
