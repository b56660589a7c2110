// The screens between tasks. Each is named after the kind of view that it shows.

import { resumeLink } from "./memory.js";
import { showKeepsake, showMarkdown } from "./templates.js";

const RETRY_MS = { busy: 3000, full: 60_000, paused: 60_000 };

function open(main, parts) {
  main.append(parts.root);
  return parts;
}

function every(ms, signal, action) {
  const timer = setInterval(action, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}

export function notice(main, { make, t, signal }, view, page) {
  const parts = open(main, make("notice"));
  parts.heading.textContent = t(`${view.notice}_title`);
  parts.text.textContent = t(view.notice, page.setup.minimum_screen);
  parts.form.hidden = !["needs_code", "wrong_code"].includes(view.notice);
  parts.form.onsubmit = (event) => {
    event.preventDefault();
    location.search = new URLSearchParams({ code: parts.code.value });
  };
  parts.again.hidden = !(view.notice === "declined" || (view.notice === "withdrawn" && page.setup.shared_computer));
  parts.again.onclick = () => startAfresh(page);
  if (RETRY_MS[view.notice]) every(RETRY_MS[view.notice], signal, () => page.connection.open());
  if (view.notice === "small_screen") addEventListener("resize", () => page.connection.open(), { signal });
}

export function consent(main, { make, send }, view, page) {
  const parts = open(main, make("consent"));
  showMarkdown(parts.text, view.html);
  parts.agree.onclick = () => send({ type: "consent", digest: view.digest });
  parts.decline.onclick = () => page.connection.leave("decline");
}

export function instructionPage(make, content) {
  const parts = make("instruction");
  const address = (name) => new URL(`../media/${name}`, import.meta.url);
  showMarkdown(parts.text, content.html);
  if (content.picture) Object.assign(parts.picture, { src: address(content.picture), alt: content.description });
  else parts.picture.remove();
  if (content.video) Object.assign(parts.video, { src: address(content.video), ariaLabel: content.description });
  else parts.video.remove();
  return parts.root;
}

export function instructions(main, { make, t, send }, view) {
  const parts = open(main, make("instructions"));
  const count = view.pages.length;
  let index = 0;
  const turnTo = (next) => {
    if (next === count) return send({ type: "continue" });
    index = next;
    parts.page.replaceChildren(instructionPage(make, view.pages[index]));
    parts.count.textContent = count > 1 ? t("page", { number: index + 1, count }) : "";
    parts.back.hidden = index === 0;
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  };
  parts.back.onclick = () => turnTo(index - 1);
  parts.next.onclick = (event) => event.detail < 2 && turnTo(index + 1);
  turnTo(0);
}

export function intro(main, { make, t, send, ahead }, view) {
  const parts = open(main, make("intro"));
  const isVersion = view.period && view.periods > 1;
  const name = view.is_practice ? "practice" : isVersion ? "version" : "task";
  parts.heading.textContent = name === "version" ? versionName(t, view.period) : t(name);
  parts.text.textContent = t(`${name}_intro`, { number: view.period, count: view.periods });
  showMarkdown(parts.goal, view.goal);
  parts.start.onclick = () => send({ type: "begin" });
  ahead({ type: "begin" });
}

export function gap(main, { make, t, send, signal }, view, page) {
  const parts = open(main, make("gap"));
  const style = { dateStyle: "full", timeStyle: "short" };
  const time = new Date(Math.ceil(view.opens_at / 60) * 60_000).toLocaleString(page.setup.language, style);
  parts.heading.textContent = t(view.is_open ? "visit_open_title" : "visit_done_title");
  parts.text.textContent = view.is_open ? t("visit_open") : t("visit_done", { time });
  showKeepsake(parts.link, page, "your_link", resumeLink(page.connection.token));
  parts.next.hidden = !view.is_open;
  parts.next.onclick = () => send({ type: "continue" });
  parts.another.hidden = !page.setup.shared_computer;
  parts.another.onclick = () => startAfresh(page);
  if (!view.is_open) every(15_000, signal, () => page.connection.open());
}

export function menu(main, tools, view, page) {
  const parts = open(main, tools.make("menu"));
  for (const [task, choices] of Map.groupBy(view.choices, (choice) => choice.task)) {
    const activity = tools.make("activity");
    activity.heading.textContent = page.setup.text[`menu_${task}`] ?? task;
    for (const [goal, alike] of Map.groupBy(choices, (choice) => choice.goal)) {
      const row = tools.make("choices");
      showMarkdown(row.goal, goal);
      row.buttons.ariaLabel = row.goal.textContent.trim();
      for (const { name, button } of alike) {
        const choice = tools.make("choice").root;
        choice.textContent = button;
        choice.onclick = () => tools.send({ type: "play", condition: name });
        row.buttons.append(choice);
      }
      activity.choices.append(row.root);
    }
    parts.root.append(activity.root);
  }
  showMade(parts, page, view);
}

export function end(main, tools, view, page) {
  const { t, make } = tools;
  const parts = open(main, make("end"));
  parts.heading.textContent = t(view.exit ? "exit_title" : "end_title");
  parts.text.textContent = t(view.exit ? `exit_${view.exit}` : "end");
  showMarkdown(parts.debrief, view.html);
  showKeepsake(parts.code, tools, "completion_code", view.code);
  parts.another.hidden = !view.offers_next;
  parts.another.onclick = () => startAfresh(page);

  const { url, fields } = view.way_back ?? {};
  if (url && !fields) parts.link.href = url;
  else parts.link.remove();
  if (fields) parts.form.action = url;
  else parts.form.remove();
  for (const [name, value] of Object.entries(fields ?? {})) {
    parts.form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  showMade(parts, page, view);
}

export function versionName(t, number) {
  return number <= 4 ? t(`version_${number}`) : t("version_n", { number });
}

function showMade(parts, { make, t, connection }, view) {
  parts.made.hidden = view.made.length === 0;
  view.made.forEach(({ period, picture, tree, files }, index) => {
    const figure = make("figure");
    const label = view.periods > 1 && period ? versionName(t, period) : t("picture_n", { number: index + 1 });
    Object.assign(figure.image, { src: picture, alt: label });
    figure.caption.textContent = label;
    for (const [ending, id] of Object.entries(files)) {
      const link = make("download").root;
      link.onclick = async (event) => {
        event.preventDefault();
        const file = { href: await connection.file(id), download: `picture-${index + 1}${ending}` };
        Object.assign(document.createElement("a"), file).click();
      };
      link.textContent = t("download", { format: ending.replace(/[._-]+/g, " ").trim().toUpperCase() });
      figure.root.append(link);
    }
    parts.pictures.append(figure.root);
    if (!tree) return;
    const family = make("tree");
    family.caption.textContent = family.root.ariaLabel = family.image.alt = t("family_tree", { picture: label });
    family.image.src = tree;
    parts.made.append(family.root);
  });
}

function startAfresh(page) {
  page.memory.saveToken(null);
  location.reload();
}
