import type { Component } from "svelte";

export interface PickerItem {
  id: string;
  label: string;
  /** Where in the label the query matched. */
  marks?: readonly number[];
  /** Shown faintly after the label. */
  detail?: string;
  /** A heading, shown above each run of items that share it. */
  group?: string;
  /** A shortcut, as it is spelled. */
  keys?: string;
  icon?: Component<{ class?: string }>;
}

/** The label in pieces, of which every second one matched. */
export function pieces({ label, marks = [] }: PickerItem): string[] {
  const parts = [""];
  for (let index = 0; index < label.length; index++) {
    if (marks.includes(index) === (parts.length % 2 === 1)) parts.push("");
    parts[parts.length - 1] += label.charAt(index);
  }
  return parts;
}
