site_name: puremlp
site_description: A neural network in pure Python, with every function beside its derivation.
site_url: !ENV [SITE_URL, ""]

nav:
  - Home: index.md
  - Lessons:
      - 1. What a network does: what-a-network-does.md
      - 2. The forward pass: forward-pass.md
      - 3. Losses: losses.md
      - 4. Slopes and the chain rule: activations.md
      - 5. Backpropagation, one record: scalar-backpropagation.md
      - 6. Softmax: softmax.md
      - 7. Checking gradients: gradient-checking.md
      - 8. Gradient descent: gradient-descent.md
      - 9. Backpropagation, a batch: batch-backpropagation.md
      - 10. Generalisation: generalisation.md
      - 11. Going deeper: depth.md
      - 12. Automatic differentiation: automatic-differentiation.md
      - Your network: your-network.md
  - Playground: playground.md
  - Draw a digit: draw.md
  - Guides:
      - Three demos: demos.md
      - Classifier and Regressor: models.md
      - Experiments: experiments.md
      - Your own data: own-data.md
      - Explain one step: explain.md
      - Check your own code: check.md
      - When training goes wrong: when-training-goes-wrong.md
      - Pictures: pictures.md
  - Reference:
      - Symbols and matrices: notation.md
      - Equations: equations.md
      - API: api.md
      - Commands: commands.md
      - The model file: model-file.md
      - The tests: tests.md
      - Coming from the tutorials: tutorials.md
  - For teachers:
      - Teaching the course: teachers.md
      - Sheets and marking: sheets-and-marking.md
      - In the browser: pyodide.md
  - For maintainers:
      - Architecture: architecture.md
      - A fast matrix product: fast-matmul.md
      - Speed: speed.md
      - Changelog: changelog.md

exclude_docs: |
  /node_modules/
  /tooling/
  /assets/live/python/
  /assets/live/playground/form.html
  /assets/live/exercises/*.md
  /package*.json
  /eslint.config.js
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.tabs
    - navigation.top
    - toc.follow
    - toc.integrate
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/weather-sunny, name: Switch to light }

extra_css:
  - assets/katex/katex.min.css
  - assets/site.css
  - assets/equations.css
  - assets/examples.css
  - assets/live/live.css
  - assets/live/exercises.css

extra_javascript:
  - assets/live/page.js

extra:
  generator: false

hooks:
  - docs/tooling/hooks.py

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs.tooling.docstrings]
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - md_in_html
  - toc: { permalink: true, toc_depth: 2 }
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.snippets: { check_paths: true, base_path: [!relative $config_dir] }
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }
