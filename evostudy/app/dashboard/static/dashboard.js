// Runs once, before Gradio's page starts.
window.dashboard ??= (() => {
  const plainFetch = window.fetch;
  window.fetch = async (...request) => {
    const response = await plainFetch(...request);
    // The login has run out, and reloading shows the form.
    if (response.status === 401) location.reload();
    return response;
  };

  function say(text, isProblem = false) {
    const state = document.getElementById("download-state");
    state.textContent = text;
    state.classList.toggle("problem", isProblem);
  }

  async function download(kind, pool) {
    say(`Making the ${kind}. A large study takes a few minutes; keep this page open.`);
    try {
      const response = await fetch(`download?kind=${kind}&pool=${pool}`, { method: "POST" });
      if (!response.ok) {
        throw new Error(response.status === 422 ? await response.text() : `the server answered ${response.status}`);
      }
      const link = document.createElement("a");
      link.download = response.headers.get("content-disposition").split('"')[1];
      link.href = URL.createObjectURL(await response.blob());
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      say(`Saved as ${link.download}.`);
    } catch (error) {
      say(`The ${kind} was not made: ${error.message}`, true);
    }
  }

  async function logOut() {
    await fetch("logout", { method: "POST" });
    location.reload();
  }

  return { download, logOut };
})();
