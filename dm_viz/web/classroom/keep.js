/** A copy of the lecture in this tab, so that neither a reload nor a restart of the server loses it. */
/** @import { Feed } from "./feed.js" */

const KEY = "dmviz-lecture";

/** @param {Feed} feed Its `head.lecture` is null while the server has heard of no lecture, and otherwise the saved file. */
export function keepLecture(feed) {
  const { lecture } = feed.head;
  const kept = sessionStorage.getItem(KEY);
  if (lecture !== null) sessionStorage.setItem(KEY, lecture);
  else if (kept && feed.isCurrent) feed.ask({ name: "restore", file: kept });
}
