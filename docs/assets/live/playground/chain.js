// The chain rule for one weight and one point, from its gradient back to the output.

import { html, pageAddress, write } from "../dom.js";
import katex from "../runtime/katex.mjs";
import { short } from "./canvas.js";

const VERDICTS = {
  agrees: "which agrees.",
  kink: "but the point sits on a kink, where the slope is a convention.",
  unmeasurable: "but rounding hides the slope here.",
  differs: "which differs.",
};

/** Every weight that the network's picture shows, as options named as the lessons name them. */
export function weightOptions({ sizes, shown, inputs }) {
  return sizes.slice(1).map((units, layer) => {
    const sources = layer ? [...Array(sizes[layer]).keys()] : shown;
    const options = [...Array(units).keys()].flatMap((unit) =>
      [...sources, null].map((source, n) => {
        const from = layer ? `unit ${source}` : inputs[n];
        const text = source === null ? `bias of unit ${unit}` : `${from} → unit ${unit}`;
        return html(
          "option",
          { value: JSON.stringify([layer, unit, source]) },
          `Layer ${layer + 1}: ${text}`,
        );
      }),
    );
    return html("optgroup", { label: `Layer ${layer + 1}` }, ...options);
  });
}

export class ChainView {
  #chain = null;
  #formulas = "";

  /** Steps that do not fit flow on to further pages, which the button `more` turns. */
  constructor(list, verdict, more) {
    Object.assign(this, { list, verdict, more });
    list.addEventListener("scroll", () => this.#showPage());
    more.addEventListener("click", () => {
      const [page, pages] = this.#pages();
      list.scrollLeft = (page % pages) * list.clientWidth;
    });
  }

  /** `chain` is what `chain_rule` gave, or the error that it raised. */
  draw(chain) {
    if (chain !== this.#chain) this.#fill((this.#chain = chain));
    this.#showPage();
  }

  /** The page in view, from 1, and how many there are. */
  #pages() {
    const { scrollLeft, scrollWidth, clientWidth } = this.list;
    return [Math.round(scrollLeft / clientWidth) + 1, Math.round(scrollWidth / clientWidth)];
  }

  #showPage() {
    const [page, pages] = this.#pages();
    this.more.classList.toggle("needless", pages < 2);
    write(this.more, `${page < pages ? "More" : "First"} steps (${page}/${pages})`);
  }

  #fill(chain) {
    const { steps = [], weight, measured, verdict } = chain;
    const shown = steps.filter(({ stage }) => stage === "gradient" || stage === "delta").reverse();
    const formulas = shown.map(({ latex }) =>
      [...new Set([latex.name, latex.formula])].join(" = "),
    );
    if (formulas.join() !== this.#formulas) {
      this.#formulas = formulas.join();
      this.list.replaceChildren(...shown.map((step, n) => row(formulas[n], step)));
      this.list.scrollLeft = 0;
    }
    this.list.querySelectorAll(".numbers").forEach((node, n) => {
      const [numbers, result] = [shown[n].numbers, shown[n].result].map((text) =>
        text.replace(/-/g, "−").replace("′", "’"),
      );
      node.replaceChildren(
        numbers && numbers !== result ? ` = ${numbers} = ` : " = ",
        html("b", {}, result),
      );
    });
    const slope = Number.isFinite(measured) ? short(measured) : "nothing";
    const nudged = weight?.startsWith("b") ? "bias" : "weight";
    this.verdict.textContent =
      chain.message ?? `Nudging the ${nudged} measures ${slope}, ${VERDICTS[verdict]}`;
  }
}

function row(formula, step) {
  const typeset = html("span");
  katex.render(formula, typeset);
  const title = "The function, beside its derivation";
  const link = html(
    "a",
    { href: pageAddress(step.lesson), target: "_blank", title },
    step.function.split(".").at(-1),
  );
  return html("li", {}, html("div", {}, typeset, html("span", { class: "numbers" })), link);
}
