// Builds elements from <template>s. Words go in as text, never as HTML.

export function translator(text, prefix = "") {
  return (key, values = {}) =>
    (text[prefix + key] ?? text[key] ?? key).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

// make(name) gives { root, ...parts }: a copy of the template, and each of its [data-part] elements.
export function maker(html, t) {
  const library = document.createElement("template");
  library.innerHTML = html;
  return (name) => {
    const copy = document.importNode(library.content.querySelector(`template[data-name="${name}"]`).content, true);
    const parts = { root: copy.firstElementChild };
    for (const element of copy.querySelectorAll("[data-text]")) element.textContent = t(element.dataset.text);
    for (const element of copy.querySelectorAll("[data-label]")) element.ariaLabel = t(element.dataset.label);
    for (const element of copy.querySelectorAll("[data-part]")) parts[element.dataset.part] = element;
    return parts;
  };
}

// The server makes this HTML from the experimenter's Markdown, with any HTML in it escaped.
export function showMarkdown(element, html) {
  element.innerHTML = html;
  element.hidden = !html;
  for (const link of element.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
}

// A code or link that a person has to keep.
export function showKeepsake(element, { make, t }, label, value) {
  const parts = make("keepsake");
  parts.root.classList.add(label);
  parts.label.textContent = t(label);
  parts.value.textContent = value;
  parts.copy.hidden = !navigator.clipboard;
  parts.copy.onclick = () => navigator.clipboard.writeText(value).then(() => (parts.copy.textContent = t("copied")));
  element.replaceChildren(parts.root);
  element.hidden = !value;
}
