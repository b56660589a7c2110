import { mountSheet } from "./sheet.js";

const VALENCES = [-1, -0.5, 0, 0.5, 1];

const percent = (share) => `${Math.round(share * 100)}%`;

function readFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

export function mount(main, page) {
  const { make, t } = page;
  const parts = make("screen");
  const sheet = mountSheet(parts);
  const chosen = { style: null, work: null, valence: null, painting: null };
  let view = null;
  let previousWait = null;
  main.append(parts.root);

  async function send(action) {
    const started = page.now();
    const isAccepted = await page.send({ ...action, previous_wait_ms: previousWait });
    if (isAccepted) previousWait = page.now() - started;
    return isAccepted;
  }

  // Resolves to null, with a message, for files that the server would refuse unread.
  async function readFiles(files, limit) {
    const name = files.length === 1 ? files[0].name : t("these_files");
    const isTooLarge = files.reduce((total, file) => total + file.size, 0) > limit;
    const read = isTooLarge ? null : await Promise.all(files.map(readFile)).catch(() => null);
    if (!read) page.alert(t(isTooLarge ? "file_too_large" : "file_unreadable", { name, limit: limit / 1e6 }));
    return read;
  }

  function onPictures(button, input, use) {
    button.onclick = () => input.click();
    input.onchange = async () => {
      const files = [...input.files];
      input.value = "";
      for (const file of files) {
        const read = await readFiles([file], view.limits.picture);
        if (!read || !(await use(read[0]))) break;
      }
    };
  }

  function showOptions(group, key, template, options) {
    const hadFocus = group.contains(document.activeElement);
    const made = options.map(({ value, label, name, picture, disabled = false }) => {
      const option = make(template);
      Object.assign(option.radio, { name: key, checked: value === chosen[key], disabled, ariaLabel: name ?? label });
      option.radio.onchange = () => choose({ [key]: value });
      option.label.textContent = label;
      if (picture) option.image.src = picture;
      return option.root;
    });
    group.replaceChildren(...made);
    if (hadFocus) group.querySelector(":checked")?.focus();
  }

  function choose(changes) {
    Object.assign(chosen, changes);
    showStyle();
    showPainting();
  }

  function showStyle() {
    const { reading } = view;
    const hasWork = (style) => view.works.some((work) => work.style === style);
    const usable = view.styles.filter((style) => view.can_add_work || hasWork(style));
    chosen.style = reading?.style ?? chosen.style ?? view.styles.find(hasWork);
    const works = view.works.filter(({ style }) => style === chosen.style);
    const work = works.find(({ id }) => id === chosen.work) ?? works[0];
    chosen.work = work?.id;

    const styles = usable.map((value) => ({ value, label: t(`style_${value}`), disabled: Boolean(reading?.style) }));
    showOptions(parts.styles, "style", "chip", styles);
    const thumbs = works.map(({ id, picture, source }, index) => {
      return { value: id, picture, label: t(`source_${source}`), name: `${t(`source_${source}`)} ${index + 1}` };
    });
    showOptions(parts.works, "work", "thumb", thumbs);
    const hasExamples = works.some(({ source }) => source === "example");
    parts.worksNote.textContent = work ? (hasExamples ? t("examples_note") : "") : t("no_works");
    parts.addWork.hidden = !view.can_add_work;
    parts.removeWork.hidden = work?.source !== "own";
    parts.useEeg.hidden = !view.can_read_eeg;
  }

  function describe({ style, trials, ...shares }) {
    const figures = Object.fromEntries(Object.entries(shares).map(([key, share]) => [key, percent(share)]));
    const verdict = style ? t("eeg_picked", { style: t(`style_${style}`) }) : t("eeg_at_chance");
    return `${verdict} ${t("eeg_accuracy", { trials, ...figures })}`;
  }

  function showPainting() {
    const { paintings, paintings_left: left } = view;
    const moods = VALENCES.map((value, index) => ({ value, label: t(`mood_${index + 1}`) }));
    showOptions(parts.moods, "valence", "chip", moods);
    parts.mood.hidden = (view.reading?.valence ?? null) !== null;
    parts.moodNote.hidden = !parts.mood.hidden;
    parts.paint.textContent = paintings.length ? t("paint_again", { left }) : t("paint");
    parts.paint.classList.toggle("primary", paintings.length === 0);
    parts.paint.disabled = left === 0;

    const thumbs = paintings.map(({ picture }, value) => {
      return { value, picture, label: value + 1, name: t("painting", { number: value + 1 }) };
    });
    showOptions(parts.paintings, "painting", "thumb", thumbs);
    parts.paintings.hidden = paintings.length < 2;
    parts.easel.hidden = parts.keep.hidden = paintings.length === 0;
    parts.awaiting.hidden = paintings.length > 0;
    if (paintings.length) parts.painting.src = paintings[chosen.painting].picture;
  }

  onPictures(parts.addWork, parts.workFile, async (file) => {
    if (!(await send({ type: "add_work", style: chosen.style, file }))) return false;
    choose({ work: view.works.findLast(({ source }) => source === "own").id });
    return true;
  });
  onPictures(parts.upload, parts.draftFile, async (file) => {
    if (await send({ type: "draft", source: "uploaded", file })) await sheet.load(view.draft);
  });
  parts.removeWork.onclick = async () => {
    if (await send({ type: "remove_work", work: chosen.work })) parts.addWork.focus();
  };

  parts.useEeg.onclick = () => parts.eegDialog.showModal();
  parts.eegCancel.onclick = () => parts.eegDialog.close();
  parts.eegForm.onsubmit = async (event) => {
    event.preventDefault();
    parts.eegDialog.close();
    const count = parts.recordings.files.length;
    if (count > view.limits.recordings) return page.alert(t("too_many_recordings", view.limits));
    const files = await readFiles([...parts.recordings.files, ...parts.imagined.files, ...parts.labels.files], view.limits.eeg);
    if (files) await send({ type: "eeg", recordings: files.slice(0, count), imagined: files[count], labels: files[count + 1] });
  };

  parts.paint.onclick = async () => {
    if (sheet.isBlank()) return page.alert(t("needs_draft"));
    if (!chosen.work) return page.alert(t("needs_work"));
    if (!parts.mood.hidden && chosen.valence === null) return page.alert(t("needs_mood"));
    const draft = sheet.unsaved();
    if (draft && !(await send(draft))) return;
    sheet.markSaved();
    if (!(await send({ type: "paint", work: chosen.work, valence: chosen.valence }))) return;
    page.announce(t("painted"));
    parts.easel.focus({ preventScroll: true });
    parts.keep.scrollIntoView({ block: "nearest" });
  };
  parts.easel.onclick = () => page.zoom({ url: parts.painting.src, label: t("painting", { number: chosen.painting + 1 }) });
  parts.keep.onclick = () => send({ type: "finish", painting: chosen.painting });

  return {
    async show(next) {
      if (!view && next.draft) await sheet.load(next.draft);
      if (next.paintings.length !== view?.paintings.length) chosen.painting = next.paintings.length - 1;
      view = next;
      const reading = view.reading ? describe(view.reading) : "";
      if (reading !== parts.reading.textContent) parts.reading.textContent = reading;
      choose({});
    },
  };
}
