# Publishes the committed folder site/ on GitHub Pages. Nothing else in the repository is published.
# Once, in the repository's Settings > Pages, set Source to "GitHub Actions".
name: Publish the site

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - id: pages
        uses: actions/configure-pages@v6
      - name: Point the 404 page at the site's address
        env:
          BASE_PATH: ${{ steps.pages.outputs.base_path }}
        run: sed -i "s|id=\"home\" href=\"index.html\"|id=\"home\" href=\"$BASE_PATH/\"|" site/404.html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
