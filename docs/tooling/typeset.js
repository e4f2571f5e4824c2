// Reads a JSON list of [formula, display], and writes a list of {html} or {error}.
import { readFileSync } from "node:fs";
import process from "node:process";
import katex from "katex";

function typeset([formula, displayMode]) {
  try {
    return { html: katex.renderToString(formula, { displayMode, strict: "error" }) };
  } catch (error) {
    return { error: error.message };
  }
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(typeset)));
