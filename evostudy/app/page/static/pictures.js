// The pictures that the browser holds, by id, so that the server sends each one once.

const SPARE = 120;

export class PictureStore {
  #held = new Map();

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

  // Replaces each picture's id in the view by its address, and forgets the pictures unused for longest.
  fill(view, promised) {
    const used = new Set();
    const visit = (value) => {
      if (Array.isArray(value)) return value.map(visit);
      if (value === null || typeof value !== "object") return value;
      const id = value.$picture;
      if (!id) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, visit(inner)]));
      const image = this.#held.get(id) ?? promised.get(id);
      this.#held.delete(id);
      this.#held.set(id, image);
      used.add(id);
      return image.src;
    };
    const filled = visit(view);
    for (const id of [...this.#held.keys()].slice(0, -(used.size + SPARE))) this.#held.delete(id);
    return filled;
  }
}
