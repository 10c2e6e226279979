// The playground's page. Its address holds the whole state: a form writes its fields there, and
// the page shows what the address says. Text enters the page only as textContent or a field's value.
"use strict";

/**
 * @template {Element} T
 * @param {string} name an element's id, without the prefix that all have
 * @param {new () => T} type
 */
function part(name, type) {
  const found = document.getElementById("playground-" + name);
  if (!(found instanceof type)) throw new TypeError(`the page has no ${name}`);
  return found;
}

const page = part("page", HTMLElement);
const examples = part("examples", HTMLSelectElement);
const progress = part("progress", HTMLProgressElement);
const result = part("result", HTMLElement);
const viewLinks = [...page.querySelectorAll("a")].filter(link => link.search);
const mediaTypes = new Map([["svg", "image/svg+xml"], ["png", "image/png"], ["pdf", "application/pdf"], ["csv", "text/csv"]]);

/** @param {unknown} node */
function isField(node) {
  return node instanceof HTMLInputElement || node instanceof HTMLSelectElement;
}

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
}

/**
 * The library's messages name a field in backquotes. The page names the flag of the command that it shows.
 * @param {string} message
 */
function withFlags(message) {
  return message.replace(/`([a-z-]+)`/g, "--$1");
}

/**
 * @param {"busy" | "done" | "stopped"} state
 * @param {string} text
 */
function setStatus(state, text) {
  page.dataset.state = state;
  part("status", HTMLElement).textContent = text;
}

/**
 * Offers a file for saving, or withdraws it, and returns its address.
 * @param {string} format
 * @param {string} [name]
 * @param {BlobPart} [content]
 */
function offer(format, name, content) {
  const link = part(format, HTMLAnchorElement);
  URL.revokeObjectURL(link.href);
  link.removeAttribute("href");
  if (content !== undefined) {
    link.href = URL.createObjectURL(new Blob([content], { type: mediaTypes.get(format) }));
    link.download = `${name}.${format}`;
  }
  return link.href;
}

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} [className]
 */
function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @param {Job} job */
function showCommand(job) {
  const words = commandWords(job).map(word => element("span", word)); // so that no line breaks within a flag
  part("command", HTMLElement).replaceChildren(...words.flatMap(word => [" ", word]).slice(1));
  part("shell", HTMLElement).hidden = false;
}

/**
 * @param {HTMLFormElement} form
 * @param {Job} job
 * @param {Answer} answer
 */
function showAnswer(form, job, answer) {
  for (const format of mediaTypes.keys()) offer(format);
  offer("csv", job.command, answer.csv);
  part("figure", HTMLImageElement).src = part("enlarge", HTMLAnchorElement).href = offer("svg", job.command, answer.svg);
  part("table", HTMLElement).textContent = answer.csv;
  showCommand(job);
  const notes = (answer.notes ?? []).map(({ level, text }) => element("li", withFlags(level === "summary" ? text : `${level}: ${text}`), level));
  part("notes", HTMLElement).replaceChildren(...notes);
  for (const input of form.querySelectorAll("input")) {
    if ("default" in input.dataset && input.value === "") input.placeholder = String(answer.request[input.name] ?? 0);
  }
  result.hidden = false;
  result.classList.remove("outdated");
}

/**
 * Ends a request that has no answer, and so hides the answer to the one before.
 * @param {string} text
 */
function abandon(text) {
  cancel();
  setStatus("stopped", text);
  if (result.classList.contains("outdated")) result.hidden = part("shell", HTMLElement).hidden = true;
}

/** @param {HTMLFormElement} form */
function run(form) {
  const error = part("error", HTMLElement);
  error.textContent = "";
  result.classList.add("outdated");
  const invalid = form.querySelector(":is(input, select):invalid");
  if (isField(invalid)) {
    error.textContent = `${invalid.labels?.[0].firstChild?.textContent?.trim()}: ${invalid.validationMessage}`;
    abandon("");
    return;
  }

  const jobs = views[form.name](fieldsOf(form));
  let answered = 0;
  progress.removeAttribute("value");
  setStatus("busy", "Computing…");
  compute(jobs, event => {
    if (event.progress) progress.value = event.progress;
    if (event.file) offer(event.file.format, jobs[0].command, fromBase64(event.file.data));
    if (event.answer) {
      showAnswer(form, jobs[answered++], event.answer);
      setStatus("busy", answered < jobs.length ? "This is the prediction. Simulating…" : "Preparing the files…");
    }
    if (event.error) {
      error.textContent = withFlags(event.error);
      abandon("");
      // The command may do what is too costly here.
      if (answered === 0) showCommand(jobs[jobs.length - 1]);
    } else if (event.done) {
      cancel();
      setStatus("done", "Done.");
    }
  });
}

/** Shows the view that the address names. A field that it leaves out has the value that the page starts with. */
function show() {
  const query = new URLSearchParams(location.search);
  const forms = [...page.querySelectorAll("form")];
  const form = forms.find(f => f.name === query.get("view")) ?? forms[0];
  if (form.hidden) result.hidden = part("shell", HTMLElement).hidden = true;
  for (const other of forms) other.hidden = other !== form;
  for (const link of viewLinks) link.ariaCurrent = link.search === "?view=" + form.name ? "page" : null;
  for (const field of form.querySelectorAll("[name]")) {
    if (!isField(field)) continue;
    const text = query.get(field.name) ?? (field instanceof HTMLInputElement ? field.defaultValue : field.options[0].value);
    field.value = text; // A field drops what it cannot hold, such as a word for a number.
    field.setCustomValidity(field.value === text ? "" : `the address gives “${text}”, which this field cannot hold.`);
  }
  query.delete("view");
  examples.selectedIndex = Math.max(0, [...examples.options].findIndex(o => `${new URLSearchParams(o.value)}` === `${query}`));
  run(form);
}

/** @param {URLSearchParams} query */
function navigate(query) {
  const search = "?" + query;
  if (search !== location.search) history.pushState(null, "", search);
  else if (page.dataset.state !== "stopped") return; // Enter in a field both changes and submits the form.
  show();
}

for (const form of page.querySelectorAll("form")) {
  /** @param {Event} event */
  const update = event => {
    event.preventDefault();
    for (const field of form.elements) if (isField(field)) field.setCustomValidity("");
    if (event.target === examples) {
      navigate(new URLSearchParams(`view=${form.name}&${examples.value}`));
    } else if (form.checkValidity()) {
      navigate(new URLSearchParams({ view: form.name, ...fieldsOf(form) }));
    } else {
      run(form); // It says what is wrong, and the field keeps what was typed.
    }
  };
  form.addEventListener("change", update);
  form.addEventListener("submit", update);
}
for (const link of viewLinks) {
  link.addEventListener("click", event => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(new URLSearchParams(link.search));
  });
}
part("stop", HTMLButtonElement).addEventListener("click", () => abandon("Stopped."));
addEventListener("popstate", show);
show();
