// Short messages at the top of the page.

import { byId } from "./dom.js";

let timer;

function show(news, problem) {
  byId("news").textContent = news;
  byId("problem").textContent = problem;
  clearTimeout(timer);
  if (news || problem) timer = setTimeout(clearNotices, problem ? 12000 : 5000);
}

export const showNews = (text) => show(text, "");
export const showProblem = (text) => show("", text);
export const clearNotices = () => show("", "");
