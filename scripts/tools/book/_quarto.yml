project:
  type: website
  render: [index.md, CHANGELOG.md, playground/index.md, "docs/*.md", "notebooks/**/*.ipynb"]
  resources: [CITATION.cff, LICENSE, LICENSE-DejaVu, "notebooks/results/*", "download/**/*.ipynb", playground/module.js]

execute:
  enabled: false

website:
  title: convspectra
  page-navigation: true
  search: true
  sidebar:
    style: docked
    contents:
      - text: About
        href: index.md
      - notebooks/00-start-here.ipynb
      - section: "Spectra: Geifman et al."
        contents: notebooks/spectra/*.ipynb
      - section: "Locality: Favero et al."
        contents: notebooks/locality/*.ipynb
      - section: Beyond the papers
        contents: notebooks/explore/*.ipynb
      - notebooks/starter.ipynb
      - playground/index.md
      - section: Manual
        contents:
          - docs/claims.md
          - docs/errata.md
          - docs/figures.md
          - docs/cli.md
          - docs/python.md
          - docs/conventions.md
          - docs/networks.md
          - docs/spectra.md
          - docs/curves.md
          - docs/hypercube.md
          - docs/data.md
          - docs/fit.md
          - docs/forecasts.md
          - docs/accuracy.md
          - docs/performance.md
          - docs/clusters.md
          - docs/architecture.md
          - docs/testing.md
          - CHANGELOG.md

format:
  html:
    from: markdown+gfm_auto_identifiers # Headings get the anchors that they have on GitHub.
    toc: true
    code-fold: true
    code-overflow: wrap
    html-math-method: mathml # The default loads a script from the network.
    css: book.css
    filters: [book.lua, equations.lua, verdicts.lua, notebooks.lua]
    lightbox: true # A click or a tap enlarges a figure.
    grid:
      body-width: 960px
      margin-width: 200px
