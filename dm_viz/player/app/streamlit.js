/** Puts the app into Streamlit's page, and has that page follow the address. web/shell.py is the other end. */
/** @import { Json } from "../types.js" */
import { Address } from "./address.js";
import { App } from "./app.js";

/** Milliseconds after which Streamlit is told again. It hears nothing while its socket is down. */
const AGAIN = 4000;
const root = new URL(import.meta.url.replace(/_dmviz\/.*/, ""));
/** @type {App | undefined} */
let app;
/** @type {HTMLElement | undefined} */
let side;
/** The page and the language that Streamlit has last drawn, and that it has last been sent to. */
let [drawn, sent] = ["", ""];
let timer = 0;

function wanted() {
  return `${app?.client.address.page} ${app?.client.address.lang}`;
}

/** Streamlit reads the address only when it hears that the history has moved. */
function lead() {
  if (drawn === wanted()) return;
  if (sent !== wanted()) dispatchEvent(new PopStateEvent("popstate"));
  sent = wanted();
  timer ||= window.setTimeout(() => {
    [sent, timer] = ["", 0];
    lead();
  }, AGAIN);
}

/**
 * @param {Json} data
 * @param {Promise<unknown>} plotly
 */
function start({ words, pages }, plotly) {
  const started = new App(new Address(root, pages), words, plotly);
  const { client } = started;
  // Streamlit writes the address when its server answers, by which time the learner may have gone elsewhere.
  history.pushState = history.replaceState = () => {};
  client.address.addEventListener("write", lead);
  addEventListener("popstate", (event) => {
    if (!event.isTrusted) return;
    started.open();
    sent = wanted();
    lead();
  });
  /** @param {MouseEvent} event On the menu or the gallery. */
  const clicked = (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey || link.origin !== root.origin) return;
    const page = link.pathname.slice(root.pathname.length);
    if (link.download || (page && !pages.includes(page)) || (page === client.address.page && !client.isBehind)) return;
    event.preventDefault();
    sent = `${page} ${client.address.lang}`;
    client.propose({ name: "visit", page, play: new URLSearchParams(link.search).get("play") ?? undefined });
  };
  addEventListener("click", clicked, { capture: true });
  return started;
}

/**
 * Streamlit calls this for each of the two places, and again whenever it draws them anew or the theme changes.
 * @param {{data: Json, parentElement: HTMLElement}} component
 * @param {Promise<unknown>} plotly Settles when Plotly has loaded.
 */
export default function mount({ data, parentElement }, plotly) {
  const isFirst = !app && data.place === "main";
  if (isFirst) app = start(data, plotly);
  if (data.place === "side") side = parentElement;
  if (!app) return;
  if (data.place === "main" && app.main.parentElement !== parentElement) parentElement.append(app.main);
  if (side && app.sidebar.element.parentElement !== side) side.append(app.sidebar.element);
  if (isFirst) app.open();
  if (data.place === "side") return;
  requestAnimationFrame(() => app?.view?.restyle?.());
  drawn = sent = `${data.page} ${data.lang}`;
  if (!app.client.queue.length) lead();
}
