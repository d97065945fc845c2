// How the states of stages, scans and acceptance facts are named and drawn.
import Check from "@lucide/svelte/icons/check";
import CircleAlert from "@lucide/svelte/icons/circle-exclamation-point";
import Minus from "@lucide/svelte/icons/minus";
import X from "@lucide/svelte/icons/x";
import type { FactResult, StageRun } from "../lib/api/types";
import { MARKS, type Status } from "../lib/status";

const doubt = (label: string): Status => ({ label, tone: "warn", icon: CircleAlert });

export const STAGES: Record<StageRun["stage"], string> = {
  write: "Write",
  write_tests: "Write tests",
  static: "Static",
  security: "Security",
  tests: "Tests",
  acceptance: "Acceptance",
};

export const STAGE_STATES: Record<StageRun["state"], Status> = {
  running: MARKS.running,
  passed: { label: "Passed", tone: "good", icon: Check },
  failed: { label: "Failed", tone: "bad", icon: X },
  suspect: doubt("Suspect"),
  "not run": doubt("Not run"),
  skipped: { label: "Skipped", tone: "plain", icon: Minus },
  stopped: MARKS.cancelled,
};

export const FACT_STATES: Record<FactResult["state"], Status> = {
  held: { ...STAGE_STATES.passed, label: "Holds" },
  failed: { ...STAGE_STATES.failed, label: "Does not hold" },
  "held before": doubt("Holds on the base too, so it proves nothing"),
  "not checked": { ...STAGE_STATES.skipped, label: "Not checked" },
};
