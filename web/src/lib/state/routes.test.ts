import { expect, test } from "vitest";
import { routeOf } from "./routes";

const at = (address: string) => routeOf(new URL(address, "http://127.0.0.1"));

test.each([
  ["/?project=a", { page: "home", project: "a" }],
  ["/tasks", { page: "tasks" }],
  ["/tasks/1a", { page: "task", id: "1a" }],
  ["/settings/", { page: "settings", section: "theme" }],
  ["/settings/hosts", { page: "settings", section: "hosts" }],
])("%s leads to its page", (address, route) => expect(at(address)).toEqual(route));

test.each(["/sessions", "/library/a", "/tasks/1a/more", "/constructor", "/settings/constructor"])(
  "%s leads nowhere",
  (address) => expect(at(address)).toEqual({ page: "unknown" }),
);
