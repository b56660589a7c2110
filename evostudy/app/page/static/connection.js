// Delivers a person's steps in order. Each is kept until the server says that it is durable.

import { PictureStore } from "./pictures.js";

const MOST_STEPS = 200;
const FIRST_TIMEOUT_MS = 15_000;
const DURABILITY_CHECK_MS = 15_000;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export class Connection {
  #pictures = new PictureStore();
  #outbox = [];
  #head = "";
  #number = 0;
  #pumping = null;
  #mustOpen = false;
  #check = null;

  // onReply(reply, unanswered steps) shows a view; onTrouble(bool) says whether the server is out of reach.
  constructor({ call, memory, query, client, onReply, onTrouble }) {
    Object.assign(this, { call, memory, query, client, onReply, onTrouble, token: memory.token });
    if (this.token) this.#outbox = memory.outbox(this.token);
  }

  open() {
    this.#mustOpen = true;
    return this.#pump();
  }

  send(action, timing) {
    const last = this.#unsent().at(-1);
    const step = { id: randomId(), after: last?.step.id ?? this.#head, action, ...timing, client: this.client() };
    this.#outbox.push({ number: (last?.number ?? this.#number) + 1, step });
    this.memory.saveOutbox(this.token, this.#outbox);
    return this.#pump();
  }

  // A guess: if it fails, the real step only takes longer.
  async ahead(action) {
    const steps = [{ id: "guess", after: this.#head, action }];
    const reply = await this.#tryOnce({ op: "ahead", steps, have: [...this.#pictures.promise().keys()] });
    await this.#pictures.addGuessed(reply?.pictures).catch(() => {});
  }

  // The address of one of the person's own files.
  async file(id) {
    for (;;) {
      const reply = await this.#tryOnce({ op: "file", file: id }, 8 * FIRST_TIMEOUT_MS);
      this.onTrouble(!reply?.pictures?.[id]);
      if (reply?.pictures?.[id]) return reply.pictures[id];
      await sleep(3000);
    }
  }

  // Declining or withdrawing.
  async leave(op) {
    await this.#accept(await this.#ask({ op }));
  }

  #unsent() {
    const next = this.#outbox.findIndex(({ step }) => step.after === this.#head);
    return next < 0 ? [] : this.#outbox.slice(next);
  }

  #pump() {
    this.#pumping ??= this.#drain();
    return this.#pumping;
  }

  async #drain() {
    try {
      do {
        const steps = this.#mustOpen ? [] : this.#unsent().slice(0, MOST_STEPS);
        this.#mustOpen = false;
        const op = steps.length ? "act" : "open";
        await this.#accept(await this.#ask({ op, steps: steps.map(({ step }) => step) }));
      } while (this.#mustOpen || this.#unsent().length);
    } finally {
      this.#pumping = null;
    }
    clearTimeout(this.#check);
    if (this.#outbox.length) this.#check = setTimeout(() => this.open(), DURABILITY_CHECK_MS);
  }

  async #accept(reply) {
    if (reply.token && reply.token !== this.token) {
      this.token = reply.token;
      this.#outbox = this.memory.outbox(this.token);
    }
    if (reply.token) this.memory.saveToken(this.token);
    const isBehind = reply.number < this.#number;
    this.#head = reply.head ?? "";
    const goesOn = reply.status !== "refused" && reply.token && this.#unsent().length > 0;
    this.#outbox = this.#outbox.filter(({ number }) => number > reply.durable && (goesOn || number <= reply.number));
    this.memory.saveOutbox(this.token, this.#outbox);
    // A server that lost its disk shows an old screen until it has caught up.
    if (isBehind && goesOn) return;
    this.#number = reply.number ?? 0;
    await this.onReply(reply, this.#unsent().length);
  }

  async #ask(request) {
    for (let attempt = 0; ; attempt++) {
      const promised = this.#pictures.promise();
      const timeout = FIRST_TIMEOUT_MS * Math.min(attempt + 1, 8);
      const reply = await this.#tryOnce({ ...request, have: [...promised.keys()] }, timeout);
      if (reply?.status === "invalid") return { status: "refused", view: { kind: "notice", notice: "bad_link" } };
      try {
        if (reply?.view) {
          await this.#pictures.add(reply.pictures);
          reply.view = this.#pictures.fill(reply.view, promised);
          this.onTrouble(false);
          return reply;
        }
      } catch {
        // A picture that did not arrive whole must not be judged, so ask again.
      }
      this.onTrouble(true);
      await sleep(Math.min(250 * 2 ** attempt, 3000));
    }
  }

  // Gradio's call resolves to undefined on any error, and never if the connection hangs.
  #tryOnce(request, timeout = FIRST_TIMEOUT_MS) {
    const message = { ...request, token: this.token, query: this.query, client: this.client() };
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, timeout);
      this.call(message)
        .then(resolve, () => resolve())
        .finally(() => clearTimeout(timer));
    });
  }
}
