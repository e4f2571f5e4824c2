// Every page loads this, and it loads only what that page needs.

const PARTS = {
  "[data-example]": "./examples.js",
  "[data-exercise]": "./exercises.js",
  "[data-sliders]": "./sliders.js",
  "#playground": "./playground/main.js",
};

for (const [selector, module] of Object.entries(PARTS)) {
  if (document.querySelector(selector)) import(module);
}
