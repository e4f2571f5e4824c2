// Text that the browser keeps. Browsers can refuse storage: the page then works, but forgets.

export class Saved {
  #following = false;

  /** `area` is "localStorage", which all tabs share, or "sessionStorage", which is this tab's. */
  constructor(key, area = "localStorage") {
    Object.assign(this, { key: `puremlp ${key}`, area });
  }

  /** The text, or null if there is none. */
  read() {
    return this.#use((storage) => storage.getItem(this.key)) ?? null;
  }

  /** Keep `text`, or with null, nothing. */
  write(text) {
    this.#use((storage) =>
      text === null ? storage.removeItem(this.key) : storage.setItem(this.key, text),
    );
  }

  /** Call `onChange` when another tab has changed the text, also while this one was asleep. */
  watch(onChange) {
    const look = () => this.#use((storage) => onChange(storage.getItem(this.key)));
    addEventListener("storage", ({ key }) => (key === this.key || key === null) && look());
    addEventListener("pageshow", ({ persisted }) => persisted && look());
  }

  /** Keep an editor's text here. It follows other tabs, so it never saves over their work. */
  bind(editor, starter) {
    editor.text = this.read() ?? starter;
    editor.addEventListener("change", () => {
      if (!this.#following) this.write(editor.text === starter ? null : editor.text);
    });
    this.watch((text) => {
      this.#following = true; // an echo could undo what the other tab has typed since
      if (editor.text !== (text ?? starter)) editor.text = text ?? starter;
      this.#following = false;
    });
  }

  #use(action) {
    try {
      return action(window[this.area]);
    } catch {
      return undefined;
    }
  }
}
