// What surrounds every screen: title, progress, messages, zoom, and the ways to pause or withdraw.

import { resumeLink } from "./memory.js";
import { showKeepsake } from "./templates.js";

const DOUBLE_CLICK_MS = 600;

export function mountFrame(page) {
  const { t, make, setup, connection, root } = page;
  const parts = make("frame");
  let isHeld = false;
  let releasedAt = -Infinity;
  let expectedWait = 1000;

  root.replaceChildren(parts.root);
  document.documentElement.lang = setup.language;
  parts.title.textContent = setup.title;

  // The second half of a double click, or a key held down, must not act on the screen that the first brought.
  const block = (event) => {
    const isEcho = event.type === "click" && event.detail > 1 && performance.now() - releasedAt < DOUBLE_CLICK_MS;
    const isRepeat = event.repeat && ["Enter", " "].includes(event.key) && event.target.closest("button");
    const mayPass = event.key === "Tab" || event.ctrlKey || event.metaKey || event.key?.match(/^F\d/);
    if ((isHeld && !mayPass) || isEcho || isRepeat) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  for (const type of ["click", "keydown", "pointerdown"]) addEventListener(type, block, true);
  parts.main.addEventListener("pointerdown", () => (parts.alert.hidden = true));

  for (const dialog of root.querySelectorAll("dialog")) {
    dialog.addEventListener("click", (event) => {
      if (event.target === dialog || event.target.closest("[data-close]")) dialog.close();
    });
  }
  parts.pause.onclick = () => {
    showKeepsake(parts.link, page, "your_link", resumeLink(connection.token));
    parts.pauseDialog.showModal();
  };
  parts.withdraw.onclick = () => parts.withdrawDialog.showModal();
  parts.erase.onclick = () => connection.leave("withdraw");
  parts.leave.onclick = () => page.send({ type: "leave" });

  return {
    main: parts.main,

    show(view, isNew) {
      Object.assign(root.dataset, { kind: view.kind, key: view.key });
      parts.footer.hidden = !view.participant;
      parts.participant.textContent = t("participant_id", { id: view.participant });
      parts.trial.hidden = !view.is_trial;
      parts.leave.hidden = !(view.is_free && ["task", "intro"].includes(view.kind));
      parts.progress.hidden = !view.progress;
      parts.progress.value = view.progress ?? 0;
      const part = view.period && view.periods > 1 ? t("part", { number: view.period, count: view.periods }) : "";
      parts.stage.textContent = view.is_practice ? t("practice") : part;
      if (isNew) parts.alert.hidden = true;
    },

    focus() {
      scrollTo(0, 0);
      if (!parts.main.contains(document.activeElement)) parts.main.focus({ preventScroll: true });
    },

    hold() {
      isHeld = true;
      parts.alert.hidden = true;
      parts.main.ariaBusy = "true";
      parts.waiting.style.setProperty("--expected", `${expectedWait}ms`);
      parts.waiting.hidden = false;
    },

    release(waited) {
      if (isHeld) releasedAt = performance.now();
      isHeld = false;
      parts.main.ariaBusy = "false";
      parts.waiting.hidden = true;
      if (waited > 400) expectedWait = waited;
    },

    showTrouble(isOut) {
      parts.trouble.hidden = !isOut;
    },

    alert(message) {
      parts.alert.textContent = message;
      parts.alert.hidden = false;
    },

    announce(message) {
      parts.announcement.textContent = message;
    },

    zoom(pictures) {
      const figures = pictures.map(({ url, label }) => {
        const figure = make("figure");
        Object.assign(figure.image, { src: url, alt: "" });
        figure.caption.textContent = label;
        return figure.root;
      });
      parts.zoomed.replaceChildren(...figures);
      parts.zoomDialog.showModal();
    },
  };
}
