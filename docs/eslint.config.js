import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["assets/**"], languageOptions: { globals: globals.browser } },
  { files: ["tooling/**"], languageOptions: { globals: globals.node } },
];
