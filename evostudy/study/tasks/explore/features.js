// The features of every pattern found, and how to put them into words.

const SHARES = ["volume", "brightness", "directionality"];

export function unpack(text) {
  return new Float32Array(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
}

export class Features {
  constructor(view) {
    this.names = view.sliders.map(({ feature }) => feature);
    this.count = view.count;
    this.values = unpack(view.features);
  }

  of(sample, name) {
    return this.values[sample * this.names.length + this.names.indexOf(name)];
  }

  // Only for showing: what is logged and scored is labelled by the server, by the same float32 rule.
  inside(region) {
    const ranges = Object.entries(region).map(([name, ends]) => [name, ...ends.map(Math.fround)]);
    const fits = (sample) => ranges.every(([name, low, high]) => this.of(sample, name) >= low && this.of(sample, name) <= high);
    return Array.from({ length: this.count }, (_, sample) => fits(sample));
  }
}

export function format(name, value) {
  return SHARES.includes(name) ? `${Number((100 * value).toFixed(1))}%` : String(Number(value.toFixed(value < 1 ? 3 : 2)));
}

export function formatRange(t, name, [low, high]) {
  return t("range", { low: format(name, low), high: format(name, high) });
}
