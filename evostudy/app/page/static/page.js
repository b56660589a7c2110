// Shows whatever view the server sends, and turns a screen's actions into steps.

import { Connection } from "./connection.js";
import { mountFrame } from "./frame.js";
import { sessionMemory } from "./memory.js";
import { questions } from "./questions.js";
import { client, now, painted } from "./senses.js";
import * as stages from "./stages.js";
import { maker, showMarkdown, translator } from "./templates.js";

const GUESS_DELAY_MS = 60;

export async function start(root, call) {
  const setup = await (await fetch(new URL("../setup.json", import.meta.url))).json();
  const load = async (name) => [name, await import(`../screens/${name}/screen.js`)];
  const modules = Object.fromEntries(await Promise.all(Object.keys(setup.screens).map(load)));
  await new Page(root, call, setup, modules).connection.open();
}

class Page {
  #mounted = null;
  #shownHead = null;
  #sentAt = null;
  #shownAt = 0;
  #waited = null;
  #guess = null;
  #lastReply = null;

  constructor(root, call, setup, modules) {
    const query = Object.fromEntries(new URLSearchParams(location.search));
    const t = translator(setup.text);
    Object.assign(this, { root, setup, modules, t, make: maker(setup.templates, t) });
    this.memory = sessionMemory(setup.id, query);
    this.connection = new Connection({
      call,
      query,
      client,
      memory: this.memory,
      onReply: (reply, pending) => this.#show(reply, pending),
      onTrouble: (isOut) => this.frame.showTrouble(isOut),
    });
    this.frame = mountFrame(this);
    addEventListener("hashchange", () => location.hash.startsWith("#resume=") && location.reload());
  }

  // Holds all input until the next view is painted. Resolves to whether the action was accepted.
  async send(action) {
    if (this.#sentAt !== null) return false;
    const timing = this.#timing();
    this.#sentAt = now();
    this.frame.hold();
    await this.connection.send(action, timing);
    return this.#lastReply.status === "ok";
  }

  post(action, timing) {
    this.connection.send(action, { ...this.#timing(), ...timing });
  }

  ahead(action) {
    clearTimeout(this.#guess);
    if (this.setup.render_ahead) this.#guess = setTimeout(() => this.connection.ahead(action), GUESS_DELAY_MS);
  }

  #timing() {
    clearTimeout(this.#guess);
    const timing = { wait_ms: this.#waited, think_ms: Math.round(now() - this.#shownAt) };
    [this.#waited, this.#shownAt] = [null, now()];
    return timing;
  }

  async #show(reply, pending) {
    const { view, status } = reply;
    const endsWait = this.#sentAt !== null && pending === 0;
    const name = `${view.kind} ${view.key} ${view.participant} ${view.is_open} ${view.digest}`;
    const isNew = name !== this.#mounted?.name;
    this.#lastReply = reply;
    if (!isNew && !endsWait && status === "ok" && reply.head === this.#shownHead) return;

    const remaining = endsWait && view.kind === "task" ? this.#sentAt + this.setup.minimum_wait_ms - now() : 0;
    if (remaining > 0) await new Promise((resolve) => setTimeout(resolve, remaining));
    this.frame.show(view, isNew);
    if (isNew) this.#mount(view, name);
    this.#shownHead = reply.head;
    await this.#mounted.screen.show?.(view.kind === "task" ? view.task : view, { pending, status });
    if (isNew) this.frame.focus();
    if (reply.message) this.frame.alert(this.t(reply.message));
    else if (status === "stale" && pending === 0) this.frame.alert(this.t("moved_on"));

    if (!endsWait && !isNew) return;
    await Promise.allSettled([...this.frame.main.querySelectorAll("img[src^='data:']")].map((image) => image.decode()));
    await painted();
    this.#shownAt = now();
    if (endsWait) this.#waited = Math.round(this.#shownAt - this.#sentAt);
    if (endsWait) this.#sentAt = null;
    if (this.#sentAt === null) this.frame.release(this.#waited);
  }

  #mount(view, name) {
    this.#mounted?.abort.abort();
    clearTimeout(this.#guess);
    const abort = new AbortController();
    const isTask = view.kind === "task";
    const t = isTask ? translator(this.setup.text, `${view.screen}.`) : this.t;
    const tools = {
      t,
      now,
      make: isTask ? maker(this.setup.screens[view.screen], t) : this.make,
      signal: abort.signal,
      send: (action) => !abort.signal.aborted && this.send(action),
      post: (action, timing) => !abort.signal.aborted && this.post(action, timing),
      ahead: (action) => this.ahead(action),
      zoom: (...pictures) => this.frame.zoom(pictures),
      alert: (message) => this.frame.alert(message),
      announce: (message) => this.frame.announce(message),
    };
    const main = this.frame.main;
    main.replaceChildren();
    const screen = isTask
      ? this.modules[view.screen].mount(main, tools)
      : { ...stages, questions }[view.kind](main, tools, view, this);
    if (isTask) {
      if (!main.querySelector("[data-part=goal]")) main.prepend(this.make("goal").root);
      showMarkdown(main.querySelector("[data-part=goal]"), view.goal);
    }
    this.#mounted = { name, abort, screen: screen ?? {} };
  }
}
