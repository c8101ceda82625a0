// Navigation.

const TABS = IS_SWEEP ? [["sweep", "Sweep", sweepsView]] : [
  DATA.diff ? ["diff", "Diff", diffView] : ["overview", "Overview", overviewView],
  ["matrix", "Matrix", matrixView],
  ["findings", "Findings", findingsView],
  ["porting", "Porting", portingView],
  ["gaps", "Not checked", gapsView],
  ...(DATA.history.length ? [["history", "History", historyView]] : []),
];
const VIEWS = new Map([...TABS.map(([name, , view]) => [name, view]), ["finding", findingView], ["op", opView]]);
const main = document.getElementById("main");

function render() {
  const state = currentState();
  state.view = VIEWS.has(state.view) ? state.view : TABS[0][0];
  const listing = (view) => ["matrix", "findings"].includes(view);
  document.getElementById("views").replaceChildren(...TABS.map(([view, title]) => {
    const tab = h("a", { href: linkTo({ view }), "aria-current": view === state.view && "page" }, title);
    // The two listings share their filters.
    if (listing(view) && listing(state.view)) tab.addEventListener("click", () => (tab.href = linkTo({ view, ...filtersOf(currentState()) })));
    return tab;
  }));
  main.replaceChildren(h("div", null, VIEWS.get(state.view)(state)));
  document.title = `${main.querySelector("h1").textContent.replace(/^[✓✕] /, "")} · opconform`;
}

window.addEventListener("hashchange", () => {
  render();
  main.focus({ preventScroll: true });
  window.scrollTo(0, history.state?.scroll ?? 0);
});
// Coming back from a finding should land where the list was left.
main.addEventListener("click", () => history.replaceState({ scroll: window.scrollY }, ""));
document.addEventListener("keydown", (event) => {
  const search = main.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, select")) {
    event.preventDefault();
    search.focus();
  }
});
document.getElementById("skip").addEventListener("click", () => main.focus());
document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
});
render();
