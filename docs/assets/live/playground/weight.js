// The box that shows the chosen weight's value, and takes a new one.

export class WeightBox {
  #typing = false;

  constructor(input) {
    this.input = input;
    input.addEventListener("input", () => (this.#typing = true));
    for (const type of ["change", "blur"])
      input.addEventListener(type, () => (this.#typing = false));
  }

  /** Let what is typed next replace the value. */
  select() {
    this.input.focus({ preventScroll: true });
    this.input.select();
  }

  /** It follows the weight even while it has the focus, until a key is typed. */
  show(value) {
    const text = String(Number(value.toPrecision(4)));
    if (this.#typing || this.input.value === text) return;
    this.input.value = text;
    if (document.activeElement === this.input) this.select();
  }
}
