// A two-ended slider over each feature's histogram, with an example picture at each end.

import { format, formatRange } from "./features.js";

const BARS = 40;

export function mountSlider(element, { make, t }, { feature, limits, step, examples }, goal, { onMove, onRelease, onOpen }) {
  const parts = make("slider");
  const [min, max] = limits;
  const name = t(feature);
  const share = (value) => Math.min(Math.max((value - min) / (max - min), 0), 1);
  const cover = (band, [low, high]) => {
    band.style.left = `${100 * share(low)}%`;
    band.style.right = `${100 - 100 * share(high)}%`;
  };
  let range = limits;

  parts.root.ariaLabel = parts.name.textContent = name;
  parts.histogram.setAttribute("viewBox", `0 -1 ${BARS} 1`);
  parts.wanted.hidden = !goal;
  if (goal) cover(parts.wanted, goal);
  ["least", "most"].forEach((end, index) => {
    const [image, caption] = parts[end].children;
    image.src = examples[index].picture;
    caption.textContent = t(`${feature}_${end}`);
    parts[end].onclick = () => onOpen(examples[index].sample);
  });

  const handles = [parts.low, parts.high];
  handles.forEach((handle, end) => {
    Object.assign(handle, { min, max, step, ariaLabel: t(end ? "at_most" : "at_least", { name }) });
    handle.oninput = () => {
      // The ends stay a step apart, so the region is never empty by construction.
      const value = end ? Math.max(handle.valueAsNumber, range[0] + step) : Math.min(handle.valueAsNumber, range[1] - step);
      const moved = range.with(end, Number(value.toFixed(6)));
      onMove(moved[0] <= min && moved[1] >= max ? null : moved);
    };
    handle.onchange = onRelease;
  });
  element.append(parts.root);

  return {
    show(chosen, features, inside) {
      range = chosen ?? limits;
      parts.value.textContent = chosen ? formatRange(t, feature, chosen) : t("any");
      parts.root.classList.toggle("is-set", Boolean(chosen));
      cover(parts.chosen, range);
      handles.forEach((handle, end) => Object.assign(handle, { value: range[end], ariaValueText: format(feature, range[end]) }));
      // Where the handles overlap, the one with room to move is on top.
      parts.low.style.zIndex = share(range[0]) > 0.5 ? 1 : 0;

      const all = new Array(BARS).fill(0);
      const fitting = new Array(BARS).fill(0);
      inside.forEach((fits, sample) => {
        const bar = Math.min(Math.floor(share(features.of(sample, feature)) * BARS), BARS - 1);
        all[bar] += 1;
        fitting[bar] += fits;
      });
      // Logarithmic, since blank pictures pile up in one bar and would flatten the rest.
      const tallest = Math.log1p(Math.max(...all));
      const outline = (counts) => counts.map((count, bar) => `M${bar + 0.1} 0v${-Math.log1p(count) / tallest}h0.8V0z`).join("");
      parts.all.setAttribute("d", outline(all));
      parts.inside.setAttribute("d", outline(fitting));
    },
  };
}
