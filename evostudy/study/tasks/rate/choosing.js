// The final design, and the person's own score for it. Earlier ratings are not shown, so as not to anchor it.

import { slider } from "./slider.js";

export function choosing(view, page) {
  const { make, t } = page;
  const parts = make("choosing");
  const score = slider(page, { label: t("final_design"), isInterval: false, onChange: refresh });
  let chosen = null;

  function refresh() {
    score.lock(chosen === null);
    parts.choose.disabled = !score.bounds();
    parts.zoom.hidden = chosen === null;
    parts.placeholder.hidden = chosen !== null;
  }

  view.patterns.forEach(({ picture }, place) => {
    const { root, radio, image } = make("candidate");
    Object.assign(image, { src: picture, alt: t("pattern", { number: place + 1 }) });
    radio.onchange = () => {
      chosen = place;
      parts.image.src = picture;
      score.show(null);
      refresh();
    };
    image.onclick = () => parts.verdict.scrollIntoView({ block: "nearest", behavior: "smooth" });
    parts[place < view.recent ? "recent" : "earlier"].append(root);
  });

  parts.prompt.textContent = t(view.can_resume ? "final_prompt" : "limit_prompt");
  parts.earlierTitle.hidden = view.patterns.length === view.recent;
  parts.resume.hidden = !view.can_resume;
  parts.score.append(score.root);
  parts.zoom.onclick = () => page.zoom({ url: parts.image.src, label: t("final_design") });
  parts.resume.onclick = () => page.send({ type: "resume" });
  parts.choose.onclick = () => page.send({ type: "choose", place: chosen, rating: score.bounds()[0] });
  refresh();
  return parts;
}
