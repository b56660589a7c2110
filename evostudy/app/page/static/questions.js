// A questionnaire. What is typed survives a reload of this tab, and is forgotten once it is accepted.

import { storage } from "./memory.js";
import { instructionPage, versionName } from "./stages.js";

// Each fills a question's `inputs`, and returns how to read its answer.
const KINDS = {
  likert(field, parts, tools) {
    const points = Array.from({ length: field.points }, (_, index) => index + 1);
    const hasAllLabels = field.labels.length === field.points;
    parts.inputs.classList.add(hasAllLabels ? "listed" : "points");
    if (!hasAllLabels) showEnds(field, parts, tools);
    const label = (point) => (hasAllLabels ? field.labels[point - 1] : point);
    return options(field, parts, tools, points.map((point) => [point, label(point)]));
  },
  choice: listed,
  multiple: listed,
  preference(field, parts, tools, view) {
    const versions = view.versions.map((picture, index) => [index + 1, versionName(tools.t, index + 1), picture]);
    parts.inputs.classList.add("pictured");
    return options(field, parts, tools, [...versions, [0, tools.t("no_preference")]]);
  },
  number(field, parts, tools) {
    const input = control("number", field, parts, tools);
    return () => (input.value === "" ? null : input.valueAsNumber);
  },
  slider(field, parts, tools) {
    const input = control("slider", field, parts, tools);
    const output = parts.inputs.querySelector("output");
    showEnds(field, parts, tools);
    // A slider that was never touched is no answer, wherever its handle rests.
    const touch = () => {
      input.classList.remove("untouched");
      output.value = input.value;
    };
    input.addEventListener("input", touch);
    input.addEventListener("click", () => input.dispatchEvent(new Event("input", { bubbles: true })));
    return () => (input.classList.contains("untouched") ? null : input.valueAsNumber);
  },
  text(field, parts, tools) {
    const input = control("text", field, parts, tools);
    input.maxLength = field.max_length;
    return () => (input.value.trim() ? input.value.toWellFormed() : null);
  },
};

function listed(field, parts, tools) {
  parts.inputs.classList.add("listed");
  return options(field, parts, tools, field.options.map((option) => [option, option]));
}

function options(field, parts, { make }, choices) {
  const isMultiple = field.type === "multiple";
  const inputs = choices.map(([value, label, picture]) => {
    const option = make("option");
    Object.assign(option.input, { type: isMultiple ? "checkbox" : "radio", name: field.key, value });
    option.label.textContent = label;
    if (picture) option.image.src = picture;
    else option.image.remove();
    parts.inputs.append(option.root);
    return option.input;
  });
  return () => {
    const ticked = choices.filter((_, index) => inputs[index].checked).map(([value]) => value);
    return ticked.length === 0 ? null : isMultiple ? ticked : ticked[0];
  };
}

function control(template, field, parts, { make }) {
  const { root, input } = make(template);
  const limits = { min: field.minimum ?? "", max: field.maximum ?? "", step: field.step ?? "any" };
  Object.assign(input, { name: field.key, ariaLabel: field.text }, template === "text" ? {} : limits);
  if (template === "slider") input.value = (field.minimum + field.maximum) / 2;
  parts.inputs.append(root);
  return input;
}

function showEnds(field, parts, { make }) {
  if (field.labels.length === 0) return;
  const ends = make("ends");
  ends.low.textContent = field.labels[0];
  ends.high.textContent = field.labels.at(-1);
  parts.inputs.after(ends.root);
}

function restore(element, answer) {
  for (const input of element.querySelectorAll("input, textarea")) {
    if (["radio", "checkbox"].includes(input.type)) input.checked = [answer].flat().map(String).includes(input.value);
    else input.value = answer;
    input.dispatchEvent(new Event("input"));
  }
}

export function questions(main, tools, view) {
  const { make, t, send, alert } = tools;
  const parts = make("questions");
  const draft = storage("sessionStorage", `evostudy draft ${view.participant} ${view.key}`);
  const saved = draft.read();
  const sections = new Map();

  const sectionFor = (number) => {
    if (!number) return parts.fields;
    if (!sections.has(number)) {
      const version = make("version");
      version.heading.textContent = versionName(t, number);
      if (view.versions[number - 1]) Object.assign(version.image, { src: view.versions[number - 1], alt: t("your_picture") });
      else version.image.remove();
      parts.fields.append(version.root);
      sections.set(number, version.fields);
    }
    return sections.get(number);
  };

  const asked = view.fields.map((field) => {
    const question = make("question");
    question.text.textContent = field.text;
    question.optional.hidden = field.required;
    const read = KINDS[field.type](field, question, tools, view);
    if (saved[field.key] != null) restore(question.root, saved[field.key]);
    question.root.addEventListener("input", () => (question.problem.hidden = true));
    sectionFor(field.version).append(question.root);
    return { field, question, read };
  });
  const answers = () => Object.fromEntries(asked.map(({ field, read }) => [field.key, read()]));

  parts.reread.hidden = view.reread.length === 0;
  parts.reread.append(...view.reread.map((content) => instructionPage(make, content)));
  parts.form.oninput = () => draft.write(answers());
  parts.form.onsubmit = async (event) => {
    event.preventDefault();
    const unfit = asked.filter(({ field, question, read }) => {
      const invalid = question.root.querySelector("input:invalid")?.validationMessage;
      question.problem.textContent = invalid ?? (field.required && read() === null ? t("answer_required") : "");
      question.problem.hidden = !question.problem.textContent;
      return !question.problem.hidden;
    });
    if (unfit.length) {
      unfit[0].question.root.querySelector("input, textarea").focus({ preventScroll: true });
      unfit[0].question.root.scrollIntoView({ block: "center" });
    } else if (await send({ type: "answer", answers: answers() })) draft.write(null);
  };
  main.append(parts.root);
  return { show: (current) => current.try_again && alert(t("try_again")) };
}
