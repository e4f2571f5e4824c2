// Every page loads this, and it loads only what that page needs.
// It is not a module and imports none to start with, so it can still speak when modules are refused.

{
  const PARTS = {
    "[data-example]": "./examples.js",
    "[data-exercise]": "./exercises.js",
    "[data-sliders]": "./sliders.js",
    "#draw": "./draw/main.js",
    "#playground": "./playground/main.js",
  };

  const whyNot = async (module) => {
    const address = new URL(module, document.querySelector("script[src$='live/page.js']").src);
    const response = await fetch(address).catch(() => null);
    const type = response?.ok && response.headers.get("content-type");
    if (!type || type.includes("javascript")) return "A script did not load. Check the connection.";
    return (
      `The server sends .js files as ${type}, and browsers run them only as text/javascript. ` +
      "If it is your own server, use “mkdocs serve” instead."
    );
  };

  const explain = async (place, module) => {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const notice = make("p", { className: "live-failure", role: "alert" });
    const retry = make("button", { textContent: "Try again", onclick: () => location.reload() });
    notice.append(`Python cannot run on this page. ${await whyNot(module)} `, retry);
    place.before(notice);
    place.classList.add("live-dead");
  };

  for (const [selector, module] of Object.entries(PARTS)) {
    const place = document.querySelector(selector);
    if (place)
      import(module).catch((error) => {
        console.error(error);
        explain(place, module);
      });
  }
}
