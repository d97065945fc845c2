import Brain from "@lucide/svelte/icons/brain";
import FileText from "@lucide/svelte/icons/file-text";
import Globe from "@lucide/svelte/icons/globe";
import MoveRight from "@lucide/svelte/icons/move-right";
import Pencil from "@lucide/svelte/icons/pencil";
import Repeat from "@lucide/svelte/icons/repeat";
import Search from "@lucide/svelte/icons/search";
import SquareTerminal from "@lucide/svelte/icons/square-terminal";
import Trash from "@lucide/svelte/icons/trash";
import Wrench from "@lucide/svelte/icons/wrench";
import type { Component } from "svelte";
import type { Entry, Permission, ToolCall } from "../lib/api/types";

export const TOOL_ICONS: Record<ToolCall["kind"], Component> = {
  read: FileText,
  edit: Pencil,
  delete: Trash,
  move: MoveRight,
  search: Search,
  execute: SquareTerminal,
  think: Brain,
  fetch: Globe,
  switch_mode: Repeat,
  other: Wrench,
};

export interface Line {
  entry: Entry;
  request?: Permission;
}

/** Pairs a tool call with the request that directly follows it, so that the two take one line. */
export function withRequests(entries: Entry[]): Line[] {
  const asksAbout = (call?: Entry, next?: Entry): next is Permission =>
    call?.type === "tool" &&
    next?.type === "permission" &&
    next.tool.id === call.id &&
    next.tool.command === call.command;
  return entries.flatMap((entry, index) => {
    const next = entries[index + 1];
    const line = { entry, request: asksAbout(entry, next) ? next : undefined };
    return asksAbout(entries[index - 1], entry) ? [] : [line];
  });
}

/** Leaves out the session's folder, which agents tend to spell out in full. A command stays as it is. */
export function titleOfTool({ title, command, kind }: ToolCall, folder: string): string {
  if (kind === "execute") return command || title || "Run a command";
  return title.replaceAll(` ${folder}/`, " ") || "Use a tool";
}
