// The pictures that the browser holds, by id, so that the server sends each one once.

const MOST_GUESSED = 200;

export class PictureStore {
  #held = new Map();
  #shown = new Set();

  // What a request may promise to have; the copy keeps those pictures until its answer comes.
  promise() {
    return new Map(this.#held);
  }

  async add(uris) {
    await Promise.all(
      Object.entries(uris ?? {}).map(async ([id, uri]) => {
        const image = new Image();
        image.src = uri;
        await image.decode();
        this.#held.set(id, image);
      }),
    );
  }

  async addGuessed(uris) {
    await this.add(uris);
    const guessed = [...this.#held.keys()].filter((id) => !this.#shown.has(id));
    for (const id of guessed.slice(0, -MOST_GUESSED)) this.#held.delete(id);
  }

  // Replaces each picture's id in the view by its address. All others are let go: held SVG slows the page.
  fill(view, promised) {
    const used = new Map();
    const visit = (value) => {
      if (Array.isArray(value)) return value.map(visit);
      if (value === null || typeof value !== "object") return value;
      const id = value.$picture;
      if (!id) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, visit(inner)]));
      used.set(id, this.#held.get(id) ?? promised.get(id));
      return used.get(id).src;
    };
    const filled = visit(view);
    [this.#held, this.#shown] = [used, new Set(used.keys())];
    return filled;
  }
}
