// The page's side of the bridge. The window runs it after each load, as its host, so the page's policy needs no exception.
async ({ key, renderer, carried }) => {
  if (window.splashdeckWindow) return;
  const bridge = (window.splashdeckWindow = {});

  // The sign-in belongs to its origin, and is neither copied nor replaced.
  const portable = () => Object.entries(localStorage).filter(([name]) => name !== "splashdeck.private.keys");

  if (carried && sessionStorage.getItem("splashdeck.carried") !== carried.id) {
    const restore = () => {
      for (const [name] of portable()) localStorage.removeItem(name);
      for (const [name, value] of Object.entries(carried.items)) localStorage.setItem(name, value);
    };
    sessionStorage.setItem("splashdeck.carried", carried.id);
    restore();
    // Once more, after whatever saves itself as the page goes.
    addEventListener("pagehide", restore);
    return location.reload();
  }

  const qt =
    renderer === "qtwebengine" && (await new Promise((ready) => new QWebChannel(window.qt.webChannelTransport, ready)));
  function send(type, fields) {
    const params = { type, ...fields };
    if (qt) qt.objects.external.call(key, JSON.stringify(params), "");
    else if (renderer === "edgechromium") chrome.webview.postMessage([key, JSON.stringify(params), ""]);
    else webkit.messageHandlers.jsBridge.postMessage(JSON.stringify({ funcName: key, params, id: "" }));
  }

  let last = 0;
  const newId = () => `${performance.timeOrigin} ${++last}`;
  const waiting = new Map();
  bridge.hear = (id, value) => {
    waiting.get(id)?.(value);
    waiting.delete(id);
  };

  bridge.chooseFolder = (start) =>
    new Promise((resolve) => {
      const id = newId();
      waiting.set(id, resolve);
      send("ChooseFolder", { id, start: start.toWellFormed() });
    });

  window.Notification = class {
    static permission = "granted";
    static requestPermission = async () => "granted";
    #id = newId();
    onclick = null;
    constructor(title, { body = "" } = {}) {
      waiting.set(this.#id, () => this.onclick?.());
      send("Notify", { id: this.#id, title: title.toWellFormed(), body: body.toWellFormed() });
    }
    close() {
      waiting.delete(this.#id);
      send("Withdraw", { id: this.#id });
    }
  };

  // WebKit would drop a window that no link asked for.
  const open = window.open.bind(window);
  window.open = (url) => (url ? (send("Open", { url: new URL(url, location).href }), null) : open());

  const entitle = () => send("Entitle", { title: document.title.toWellFormed() });
  new MutationObserver(entitle).observe(document.querySelector("title"), {
    childList: true,
    characterData: true,
    subtree: true,
  });
  entitle();

  let timer;
  function keep() {
    timer = undefined;
    send("Keep", { origin: location.origin, items: Object.fromEntries(portable()) });
  }
  for (const name of ["setItem", "removeItem"]) {
    const change = Storage.prototype[name];
    Storage.prototype[name] = function (...words) {
      change.apply(this, words);
      timer ??= setTimeout(keep, 300);
    };
  }
  keep();

  dispatchEvent(new Event("splashdeck-window"));
};
