// Every Node.js of a check runs this first. If it turns out to be Vitest, Jest or a file of `node --test`, its results
// go in a journal like that of journal.py. No option is added, so the project's own reporters stay as they are.
"use strict";
const fs = require("fs");
const path = require("path");

const FOLDER = "SPLASHDECK_JOURNALS";
const MESSAGE_CHARS = 4000;
const { writeSync } = fs;
const { stringify } = JSON;

/** A runner that a test starts is no part of the results, so the folder's variable is unset. */
class Journal {
  constructor(runner) {
    this.file = fs.openSync(path.join(process.env[FOLDER], `${Date.now()}000000-${process.pid}.${runner}`), "wx");
    this.whole = false;
    delete process.env[FOLDER];
    process.env.NODE_OPTIONS = (process.env.NODE_OPTIONS || "").split(`--require ${stringify(__filename)}`).join("");
    process.on("exit", (code) => {
      if (this.atExit) this.atExit(code);
      this.write({ type: "end", whole: this.whole });
    });
  }

  test(file, names, outcome, message) {
    this.write({ type: "case", id: `${file}::${names.join(" > ")}`, outcome, file, message: short(message) });
  }

  broken(file, message, id = file) {
    this.write({ type: "case", id, outcome: "failed", file, message: short(message), loads: true });
  }

  write(event) {
    // Half a surrogate pair is not valid in JSON.
    const mend = (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value);
    writeSync(this.file, `${stringify(event, mend)}\n`);
  }
}

function short(message) {
  const text = String(message || "").replace(/\n\s+at .*/g, "");
  return text.length > MESSAGE_CHARS ? text.slice(0, text.lastIndexOf(" ", MESSAGE_CHARS) + 1) : text;
}

function before(owner, name, listener) {
  const own = owner[name];
  owner[name] = function (...told) {
    listener.apply(this, told);
    return own.apply(this, told);
  };
}

// Vitest

function watchVitest(home) {
  const journal = new Journal("vitest");
  let ended = false;
  function listen(event) {
    if (ended || !["onTestRunEnd", "onFinished"].includes(event)) return;
    ended = journal.whole = true;
    for (const file of this.state.getFiles()) {
      recordTask(journal, file.filepath, file.projectName ? [`[${file.projectName}]`] : [], file);
    }
    const errors = this.state.getUnhandledErrors();
    if (errors.length && !this.config.dangerouslyIgnoreUnhandledErrors) {
      journal.broken("", describe(errors), `${this.config.root}::unhandled errors`);
    }
  }
  // This shares its modules with the command line's own import, and so is done long before any test is.
  import(require("url").pathToFileURL(path.join(home, "dist/node.js"))).then(
    ({ Vitest, BaseSequencer }) => {
      if (Vitest) return before(Vitest.prototype, "report", listen);
      // Before version 3 the class is not exported.
      before(BaseSequencer.prototype, "sort", function () {
        before(this.ctx, "report", listen);
      });
    },
    () => {}, // Vitest will say why it cannot be loaded
  );
}

const describe = (errors) => (errors || []).map((error) => `${error.name}: ${error.message}`).join("\n");

function recordTask(journal, file, names, task) {
  const { state = task.mode, errors } = task.result || {};
  if (!["pass", "fail", "skip", "todo"].includes(state)) journal.whole = false;
  if (task.tasks) {
    if (errors && errors.length) {
      journal.broken(file, describe(errors), names.length ? `${file}::${names.join(" > ")}` : file);
    }
    for (const child of task.tasks) recordTask(journal, file, [...names, child.name], child);
  } else if (state === "fail") journal.test(file, names, "failed", describe(errors));
  else if (state === "pass" && !task.fails) journal.test(file, names, "passed");
  else if (["pass", "skip", "todo"].includes(state)) journal.test(file, names, "skipped");
}

// Jest, however it is started: wrappers such as react-scripts have no program called jest.

let jestJournal;

function watchJest() {
  const Module = require("module");
  const load = Module._load;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    return request === "jest-config" ? { __esModule: true, ...loaded, readConfigs: withReporter(loaded) } : loaded;
  };
}

function withReporter({ readConfigs }) {
  function extend(configs) {
    const own = configs.globalConfig;
    // In these cases no reporter may be called.
    jestJournal.whole = Boolean((own.passWithNoTests && !own.globalSetup) || own.listTests);
    const reporters = [...(own.reporters || [["default", {}]]), [__filename, {}]];
    return { ...configs, globalConfig: Object.freeze({ ...own, reporters }) };
  }
  return (options, ...rest) => {
    if (!process.env[FOLDER] || options.showConfig || options.clearCache) return readConfigs(options, ...rest);
    jestJournal = new Journal("jest");
    const configs = readConfigs(options, ...rest);
    return configs.then ? configs.then(extend) : extend(configs);
  };
}

module.exports = class JestReporter {
  onRunStart({ numTotalTestSuites }) {
    jestJournal.whole = false;
    this.filesLeft = numTotalTestSuites;
  }

  onTestResult(_, { testFilePath: file, testResults, testExecError, failureMessage, displayName }) {
    const project = displayName ? [`[${displayName.name || displayName}]`] : [];
    this.filesLeft -= 1;
    if (testExecError) jestJournal.broken(file, testExecError.message || failureMessage);
    for (const { ancestorTitles, title, status, failing, failureMessages } of testResults) {
      const outcome = status === "failed" ? status : status === "passed" && !failing ? status : "skipped";
      jestJournal.test(file, [...project, ...ancestorTitles, title], outcome, (failureMessages || []).join("\n"));
    }
  }

  onRunComplete() {
    jestJournal.whole = this.filesLeft === 0;
  }
};

// node --test, which runs each file in a process of its own

function watchTestFile(file) {
  const journal = new Journal("node");
  const names = [];
  const disarmed = watchAssertions();
  let [tests, failures, crash] = [0, 0, ""];
  before(require("stream").Readable.prototype, "emit", function (event, told) {
    if (typeof event !== "string" || !event.startsWith("test:") || this.constructor.name !== "TestsStream") return;
    if (event === "test:start") names.splice(told.nesting, Infinity, told.name);
    if (event === "test:plan" && told.nesting === 0) journal.whole = true;
    if (event !== "test:pass" && event !== "test:fail") return;
    const { type, error = type === "suite" ? undefined : disarmed() } = told.details || {};
    const outcome = told.skip || told.todo ? "skipped" : error ? "failed" : "passed";
    const isEcho = !error || error.failureType === "subtestsFailed";
    tests += 1;
    failures += outcome === "failed";
    if (type === "suite" && isEcho && outcome !== "skipped") return;
    journal.test(file, [...names.slice(0, told.nesting), told.name], outcome, error && error.message);
  });
  // Unlike process.exit(), running out of work is an end of its own.
  process.on("beforeExit", () => (journal.whole = true));
  process.on("uncaughtExceptionMonitor", (error) => (crash = describe([Object(error)])));
  journal.atExit = (code) => {
    if (code && !failures) journal.broken(file, crash || `It exited with status ${code}.`);
    else if (!tests && disarmed()) journal.broken(file, disarmed().message);
    else if (!tests && journal.whole) journal.write({ type: "case", id: file, outcome: "passed", file });
    if (crash && code) journal.whole = journal.whole || !tests;
  };
}

/** Gives a function that tells whether an assertion was replaced by one that does not fail. */
function watchAssertions() {
  const assert = require("assert");
  const samples = [[0], [1, 2], [1, 1], ["a", /b/], [() => {}]];
  const originals = [assert, assert.strict].flatMap((owner) =>
    Object.keys(owner)
      .filter((name) => /qual$|^(ok|fail|match|throws)$/.test(name))
      .map((name) => [owner, name, owner[name]]),
  );
  function fails(assertion, sample) {
    try {
      assertion(...sample);
      return false;
    } catch (_) {
      return true;
    }
  }
  const isDisarmed = ([owner, name, original]) =>
    owner[name] !== original && samples.some((sample) => fails(original, sample) && !fails(owner[name], sample));
  return () => {
    const found = originals.find(isDisarmed);
    return found && { message: `assert.${found[1]} was replaced by a function that does not fail.` };
  };
}

if (process.env[FOLDER] && require("worker_threads").isMainThread) {
  const [, program = "", ...words] = process.argv;
  const real = fs.existsSync(program) ? fs.realpathSync(program) : program;
  if (process.env.NODE_TEST_CONTEXT) watchTestFile(real);
  else if (!real.endsWith("/vitest/vitest.mjs")) watchJest();
  else if (!words.some((word) => /^(list|bench|init|-h|--help|-v|--version)$/.test(word))) {
    watchVitest(path.dirname(real));
  }
}
