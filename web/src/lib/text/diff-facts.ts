import type { FileDiff } from "../api/types";

const MODES: Record<string, string> = {
  "100644": "regular file",
  "100755": "executable",
  "120000": "symbolic link",
  "160000": "submodule",
};

/** What happened to a file that its rows do not show. */
export function factsOf(file: FileDiff): string[] {
  if (file.left_out) return ["Too large to compare"];
  const [before, after] = [file.old_mode, file.mode].map((mode) => MODES[mode ?? ""]);
  const kind = after ?? before;
  const found = file.binary ? ["Binary file"] : [];
  if (before && after && before !== after) found.push(`Changed from ${before} to ${after}`);
  else if (after && after !== MODES["100644"] && file.status === "added") found.push(`New ${after}`);
  else if (kind === MODES["120000"]) found.push("Symbolic link");
  else if (kind === MODES["160000"]) found.push("Submodule");
  if (found.length || file.patch || file.clipped || file.added || file.removed) return found;
  return [file.status === "added" || file.status === "deleted" ? "Empty file" : "Content unchanged"];
}
