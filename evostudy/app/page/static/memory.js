// What the browser remembers across reloads. Storage can be blocked, as it is in some frames.

export function storage(area, key) {
  return {
    read() {
      try {
        return JSON.parse(window[area].getItem(key)) ?? {};
      } catch {
        return {};
      }
    },
    write(value) {
      try {
        if (value) window[area].setItem(key, JSON.stringify(value));
        else window[area].removeItem(key);
        return true;
      } catch {
        return false;
      }
    },
  };
}

export function resumeLink(token) {
  const link = new URL(location.href);
  link.hash = token ? `resume=${token}` : "";
  return link.href.replace(/#$/, "");
}

export function sessionMemory(studyId, query) {
  const who = "preview" in query ? `preview ${query.arm ?? ""}` : "participant";
  const tokens = storage("localStorage", `evostudy ${studyId} ${who}`);
  const steps = (token) => storage("localStorage", `evostudy steps ${token}`);
  const linked = location.hash.match(/^#resume=([\w-]{32,64})$/)?.[1];
  return {
    token: linked ?? tokens.read().token ?? null,
    outbox: (token) => steps(token).read().outbox ?? [],
    saveOutbox(token, outbox) {
      // Steps with an upload in them are too large to store, and stay in the page alone.
      if (!outbox.length || !steps(token).write({ outbox })) steps(token).write(null);
    },
    saveToken(token) {
      // Without storage, the address is the only place that outlives a reload.
      const isStored = tokens.write(token && { token });
      history.replaceState(null, "", resumeLink(isStored ? null : token));
    },
  };
}
