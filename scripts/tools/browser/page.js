// The steps of the browser test, run inside JupyterLab's page. The caller
// gives each its deadline.
window.steps = (() => {
  const app = window.jupyterapp;
  let panel;

  const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
  const until = async condition => {
    while (!condition()) await sleep(100);
  };
  const all = (selector, page = panel) => [...page.content.node.querySelectorAll(selector)];
  const scroller = () => panel.content.outerNode ?? panel.content.node;

  // settled waits until the page has stopped changing: LaTeX is typeset late.
  const settled = async (page = panel) => {
    for (let before = null; before !== page.content.node.innerHTML; await sleep(1000)) {
      before = page.content.node.innerHTML;
    }
  };

  // A dollar sign in the visible prose is LaTeX that was not typeset.
  const rawLaTeX = page =>
    all(".jp-RenderedMarkdown, .jp-RenderedHTML", page).flatMap(node => {
      const prose = node.cloneNode(true);
      prose.querySelectorAll("code, pre, mjx-container").forEach(n => n.remove());
      return prose.textContent.match(/.{0,30}\$.{0,30}/) ?? [];
    });

  const latexFaults = page => [
    ...all("mjx-merror", page).map(node => "bad LaTeX: " + (node.dataset.mjxError ?? node.textContent)),
    ...all('mjx-mtext[style*="red"]', page).map(node => "unknown macro in: " + node.closest("mjx-container").textContent),
    ...rawLaTeX(page).map(text => "LaTeX left as text: " + text),
  ];

  return {
    // started waits until JupyterLab has opened the notebook in its address. That
    // happens late, and would take the focus, and so Run All, from another notebook.
    async started() {
      await app.restored;
      await until(() => app.shell.currentWidget?.sessionContext?.session);
    },

    async open(path) {
      await app.commands.execute("application:close-all");
      await app.serviceManager.sessions.shutdownAll();
      app.shell.collapseLeft();
      panel = await app.commands.execute("docmanager:open", { path });
      await panel.context.ready;
      // GoNB does not report itself idle until it has run something.
      await until(() => panel.sessionContext.session?.kernel?.connectionStatus === "connected");
      await settled();
    },

    async runAll() {
      app.shell.activateById(panel.id);
      await app.commands.execute("notebook:clear-all-cell-outputs");
      await app.commands.execute("notebook:run-all-cells");
      await settled();
    },

    summary() {
      const cells = all(".jp-OutputArea td").map(td => td.textContent);
      const code = panel.content.widgets.filter(c => c.model.type === "code" && c.model.sharedModel.getSource().trim());
      return {
        plots: all(".jp-OutputArea .jp-RenderedImage img").filter(img => img.naturalWidth > 0).length,
        formulas: all("mjx-container").length,
        passed: cells.filter(text => text.startsWith("✓")).length,
        unrun: code.filter(c => !c.model.executionCount).length,
        faults: [
          ...all('[data-mime-type="application/vnd.jupyter.stderr"], [data-mime-type="application/vnd.jupyter.error"]')
            .map(node => "error: " + node.textContent.slice(0, 300)),
          ...latexFaults(panel),
          ...all("progress").map(node => "a progress bar is left: " + node.parentNode.textContent),
        ],
      };
    },

    // scroll shows the given screenful, from 0, and reports whether it is the last.
    async scroll(page) {
      const node = scroller();
      node.scrollTop = page * (node.clientHeight - 60);
      await sleep(300);
      return all(".jp-Cell").at(-1).getBoundingClientRect().bottom <= node.getBoundingClientRect().bottom ||
        node.scrollTop + node.clientHeight >= node.scrollHeight - 1;
    },

    // complete types source into a new cell, and returns what the completer
    // offers. It asks again while gopls is still loading the packages.
    async complete(source) {
      panel.content.activeCellIndex = panel.content.widgets.length - 1;
      await app.commands.execute("notebook:insert-cell-below");
      const cell = panel.content.activeCell;
      await cell.ready;
      const offers = () => [...document.querySelectorAll(".jp-Completer-match")].map(node => node.textContent);
      for (let attempt = 0; attempt < 12 && offers().length === 0; attempt++) {
        cell.model.sharedModel.setSource(source);
        panel.content.mode = "edit";
        cell.editor.focus();
        cell.editor.setCursorPosition(cell.editor.getPositionAt(source.length));
        await sleep(300);
        await app.commands.execute("completer:invoke-notebook");
        for (let wait = 0; wait < 50 && offers().length === 0; wait++) await sleep(100);
      }
      return offers();
    },

    // follow clicks the notebook's first link to a Markdown page, and returns the
    // page's path and faults. The path is empty if there is no such link.
    async follow() {
      const link = all(".jp-RenderedMarkdown a").find(a => a.origin === location.origin && a.pathname.endsWith(".md"));
      if (!link) return { path: "", faults: [] };
      const opened = () => [...app.shell.widgets("main")].find(w => w.context?.path.endsWith(".md"));
      link.click();
      await until(opened);
      const page = opened();
      const path = page.context.path;
      if (!page.node.querySelector(".jp-MarkdownViewer")) return { path, faults: ["it opens as source, and not as a page"] };
      await until(() => all(".jp-RenderedMarkdown > *", page).length > 0);
      await settled(page);
      return { path, faults: latexFaults(page) };
    },

    // close discards the changes, so that no dialog asks about them.
    close() {
      panel.context.model.dirty = false;
      panel.dispose();
    },
  };
})();
