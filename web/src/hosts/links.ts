// How the state of a link is named and drawn.
import type { Remote } from "../lib/api/types";
import type { Tone } from "../lib/status";

export const LINKS: Record<Remote["state"], { label: string; tone: Tone }> = {
  connecting: { label: "Connecting…", tone: "busy" },
  connected: { label: "Connected", tone: "good" },
  reconnecting: { label: "Reconnecting…", tone: "warn" },
  failed: { label: "Not connected", tone: "bad" },
};
