// Gradio runs this with `element` and `server` in scope.
import(new URL("study/static/page.js", document.baseURI)).then((page) =>
  page.start(element.querySelector("#study"), (request) => server.step(request)),
);
