import { expect, test } from "vitest";
import { strays } from "./host";

test.each(["/", "/sessions/1?file=../a", "/hosts/box", "/hosts/box/tasks/1", "/hosts/box/?project=../.."])(
  "%s stays on the machine that it names",
  (address) => expect(strays(address)).toBe(false),
);

test.each([
  "/hosts/box/tasks/../../../settings",
  "/hosts/box/tasks/%2e%2E/.%2e/other/",
  "/hosts/box/tasks/..\\..\\.\t./settings",
  "/hosts/box/tasks/../../..//site.invalid/login",
  "//site.invalid",
  "/\\site.invalid",
])("%s does not", (address) => expect(strays(address)).toBe(true));
