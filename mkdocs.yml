# The English edition, and all that the two editions share. The hook checks the book, builds both
# editions (see mkdocs.zh.yml) and replaces site/ only when nothing is wrong.
site_name: Where Detectors Go Wrong
site_description: How to read a vision model's results, from IoU and AP to a diagnosis of your own detector.
site_url: !ENV [SITE_URL, ""]
docs_dir: docs/en
hooks: [site_tools/publish/hook.py]
watch: [docs, course_code, site_tools, mkdocs.zh.yml]

nav:
  - Home: index.md
  - Why is my score low?:
      - iou.md
      - errors.md
      - average-precision.md
      - loose-boxes.md
      - pipeline.md
      - threshold.md
      - your-results.md
      - diagnose.md
      - labs/read-errors.md
  - Which prediction learns which object?:
      - set-matching.md
      - labs/matching.md
      - real-detr.md
  - Why are small objects hard to see?:
      - stride.md
  - Is the model looking at the image?:
      - labs/questions.md
  - Look it up:
      - answers.md
      - install.md
      - conventions.md
      - glossary.md
      - reference.md
      - speed.md
      - checking.md
      - sources.md

theme:
  name: material
  custom_dir: docs/theme
  font: false
  favicon: assets/logo.svg
  logo: assets/logo.svg
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

extra:
  generator: false
  alternate: true  # turns on partials/alternate.html, the language switch
  shared: ""  # from this edition's root to the wheel and the browser's Python
  other: {root: zh/, lang: zh, name: 中文}
  words:
    notebook: Notebook
    script: Script
    download: Take this page with you
    install: How to install
    missing: Page not found
    missing_advice: Nothing is at this address. Search the book, or start again.
    home: Go to the home page
    search: Search

extra_css: [assets/book.css, assets/search.css]
extra_javascript:
  - {path: assets/book.js, type: module}
  - {path: assets/search.js, type: module}

plugins: []  # the hook writes the search index

markdown_extensions:
  admonition: {}
  attr_list: {}
  md_in_html: {}
  tables: {}
  toc: {permalink: "#", toc_depth: 3}
  pymdownx.details: {}
  pymdownx.highlight: {}
  pymdownx.superfences: {}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
