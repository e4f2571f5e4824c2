"""The site's JavaScript, and the packages that it locks."""

from docs.tooling import DOCS, npm

from ..wheel import output_of

# The README promises Node.js 20. The linter alone may ask for 20.9, its first long-term release.
TOO_NEW = """
const { satisfies } = require("semver");
for (const [name, { engines, dev }] of Object.entries(require("./package-lock.json").packages))
  if (!satisfies(dev ? "20.9.0" : "20.0.0", engines?.node ?? "*")) console.log(name);
"""


def test_the_javascript_passes_eslint(node):
    eslint = npm.MODULES / "eslint" / "bin" / "eslint.js"
    output_of(node, eslint, "--max-warnings=0", "assets", "tooling", cwd=DOCS)


def test_every_locked_package_supports_node_20(node):
    """KaTeX's command line does not, so package.json overrides its `commander`."""
    assert output_of(node, "--input-type=commonjs", "--eval", TOO_NEW, cwd=DOCS) == ""
