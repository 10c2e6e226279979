# Publishes the book. In the repository's settings, Pages must have GitHub Actions
# as its source. This workflow has not been run.
name: book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  render:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
          cache: false
      - name: Install micromamba, with which the script installs Quarto
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: scripts/book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: out/book

  publish:
    needs: render
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
