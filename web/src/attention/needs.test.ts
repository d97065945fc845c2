import { expect, test } from "vitest";
import { noticeOf } from "./needs";

const session = { title: "Fix\u202e the\n\tcart", agent_name: "Fake" };
const item = { kind: "permission", text: "rm \x1b[8m\u2066x\x07" } as const;

test("no control or direction character reaches a notification", () => {
  expect(noticeOf(session, item, true)).toEqual({
    title: "Fix\ufffd the cart",
    body: "Fake · Asks for permission: rm \ufffd[8m\ufffdx\ufffd",
  });
});

test("with history off a notification tells nothing of the conversation", () => {
  expect(noticeOf(session, item, false)).toEqual({ title: "Splashdeck", body: "Fake · Asks for permission" });
});
