// Renders the sections that overview.py made. Crawled text only ever becomes a text node.
"use strict";
const sections = JSON.parse(document.getElementById("data").textContent);
const WORDS = {
  sites: ["Sites", "站点"], filled: ["Filled table", "汇总表"], records: ["Records", "记录"], topics: ["Topics", "主题"],
  news: ["News by subject", "新闻话题"], threads: ["Busiest threads", "热门帖子"], sets: ["Sets", "集合"],
  site: ["Site", "站点"], status: ["Status", "状态"], new: ["New", "新增"], runs: ["Last runs", "最近运行"],
  reason: ["Reason", "原因"], "last run": ["Last run", "上次运行"], score: ["Score", "得分"], name: ["Name", "名称"],
  "best pages": ["Best pages", "最佳页面"], authorities: ["Authorities", "权威页面"], hubs: ["Hubs", "枢纽页面"],
  subject: ["Subject", "话题"], stories: ["Stories", "篇数"], title: ["Title", "标题"], published: ["Published", "发布日期"],
  author: ["Author", "作者"], replies: ["Replies", "回复"], views: ["Views", "查看"], updated: ["Updated", "更新"],
  stage: ["Stage", "阶段"], filter: ["Filter", "筛选"], more: ["Show more", "显示更多"], doubtful: ["Doubtful: check its page", "存疑，请核对原文"],
  rows: ["# of # rows", "# / # 行"], "new rows": ["# new", "新增 #"], pages: ["# pages", "# 页"],
  alarms: ["Needing attention: # of # sites", "需要处理：# / # 个站点"], well: ["All sites are well", "所有站点正常"],
  harvest: ["Share of pages on a topic, as the crawl went on", "主题相关页面的累计比例"],
  nothing: ["The feeds have nothing to show.", "没有可显示的内容。"], language: ["中文", "English"],
  ok: ["ok", "正常"], nothing_new: ["nothing new", "无新内容"], down: ["down", "无法访问"], blocked: ["blocked", "被拦截"],
  empty: ["empty", "无内容"], incomplete: ["incomplete", "不完整"], layout_changed: ["layout changed", "版式变化"],
  needs_browser: ["needs browser", "需要浏览器"],
};
const FIRST_ROWS = 8, MORE_ROWS = 200;
let chinese = navigator.language.startsWith("zh");

const say = (key, ...numbers) =>
  Object.hasOwn(WORDS, key) ? WORDS[key][+chinese].replace(/#/g, () => numbers.shift().toLocaleString()) : key;
const valueOf = (cell) => (Array.isArray(cell) ? cell[0] : cell);

function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null && child !== undefined));
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const localTime = (iso) => new Date(iso).toLocaleString(chinese ? "zh-CN" : undefined, { dateStyle: "short", timeStyle: "short" });

function bars(runs) {
  const most = Math.max(1, ...runs.map(([count]) => count));
  const shapes = runs.map(([count, well, when], place) => {
    const height = well ? 2 + (16 * count) / most : 18;
    const box = { x: 7 * place, y: 18 - height, width: 5, height, class: well ? "bar" : "bar bad" };
    return shape("rect", box, shape("title", {}, `${localTime(when)}: ${count}`));
  });
  return shape("svg", { width: 98, height: 18 }, ...shapes);
}

function renderCell(cell) {
  const [value, link, mark] = Array.isArray(cell) ? cell : [cell];
  const text = mark === "time" ? localTime(value) : mark === "well" || mark === "alarm" ? say(value) : String(value ?? "");
  const kind = typeof value === "number" ? "number" : text.length < 18 ? "short" : "long";
  if (mark === "bars") return make("td", {}, bars(value));
  const shown = /^https?:\/\//.test(link) ? make("a", { href: link, target: "_blank", rel: "noreferrer" }, text || "↗") : make("span", {}, text);
  shown.className = mark ?? "";
  if (mark === "doubtful") shown.title = say("doubtful");
  return make("td", { className: kind }, shown, mark === "new" ? make("small", {}, say("new")) : null);
}

// Numbers, also those written as text, come in their order; empty cells come last.
function sorted(rows, column, direction) {
  const collator = new Intl.Collator("zh", { numeric: true });
  const keyed = rows.map((row) => {
    const value = valueOf(row[column]) ?? "";
    return [value === "" ? NaN : Number(String(value).replaceAll(",", "")), String(value), row];
  });
  const order = (a, b) => (isNaN(a[0]) || isNaN(b[0]) ? isNaN(a[0]) - isNaN(b[0]) || collator.compare(a[1], b[1]) : a[0] - b[0]);
  return keyed.sort((a, b) => !a[1] - !b[1] || direction * order(a, b)).map((entry) => entry[2]);
}

function renderTable(block) {
  const body = make("tbody"), count = make("span", { className: "count" }), texts = new Map();
  let rows = block.rows, limit = Math.max(FIRST_ROWS, block.alarms ?? 0), words = [];
  const textOf = (row) => texts.get(row) ?? texts.set(row, row.map(valueOf).join(" ").normalize("NFKC").toLowerCase()).get(row);
  const more = make("button", { onclick: () => ((limit += MORE_ROWS), fill()) }, say("more"));
  const isAsAbove = (found, n, column) => n && column < block.grouped && found[n][0] === found[n - 1][0];

  function fill() {
    const found = words.length ? rows.filter((row) => words.every((word) => textOf(row).includes(word))) : rows;
    const lines = found.slice(0, limit).map((row, n) => row.map((cell, column) => renderCell(isAsAbove(found, n, column) ? "" : cell)));
    body.replaceChildren(...lines.map((cells) => make("tr", {}, ...cells)));
    count.textContent = say("rows", lines.length, found.length) + ("new" in block ? ` · ${say("new rows", block.new)}` : "");
    more.hidden = found.length <= limit;
  }

  const heads = block.columns.map((name, column) => {
    const head = make("th", {}, make("button", {}, /^\{.*\}$/.test(name) ? say(name.slice(1, -1)) : name));
    head.className = block.rows.slice(0, 50).some((row) => typeof valueOf(row[column]) === "number") ? "number" : "";
    head.onclick = () => {
      const rising = head.ariaSort !== "ascending";
      heads.forEach((other) => (other.ariaSort = null));
      head.ariaSort = rising ? "ascending" : "descending";
      rows = sorted(block.rows, column, rising ? 1 : -1);
      fill();
    };
    return head;
  });
  const filter = make("input", { type: "search", placeholder: say("filter"), ariaLabel: say("filter") });
  filter.oninput = () => ((words = filter.value.normalize("NFKC").toLowerCase().split(/\s+/).filter(Boolean)), fill());
  fill();
  const tools = !block.plain ? make("div", { className: "tools" }, block.title && make("h3", {}, block.title), filter, count) : null;
  const table = make("table", {}, make("thead", {}, make("tr", {}, ...heads)), body);
  return make("div", { className: "card" }, tools, make("div", { className: "scroll" }, table), more);
}

function renderPlot(points) {
  const pages = points.at(-1)[0], x = (page) => 40 + (340 * page) / pages, y = (share) => 110 - 100 * share;
  const lines = [0, 0.5, 1].flatMap((share) => [
    shape("line", { x1: 40, x2: 380, y1: y(share), y2: y(share), class: "grid" }),
    shape("text", { x: 34, y: y(share) + 4, "text-anchor": "end" }, `${100 * share}%`),
  ]);
  const curve = shape("polyline", { points: points.map(([page, share]) => `${x(page)},${y(share)}`).join(" "), class: "curve" });
  const end = shape("text", { x: 380, y: 126, "text-anchor": "end" }, say("pages", pages));
  return make("div", { className: "card" }, make("h3", {}, say("harvest")), shape("svg", { viewBox: "0 0 390 130", class: "plot" }, ...lines, curve, end));
}

function renderTopic({ topic, count, terms, tables }) {
  const summary = make("summary", {}, make("b", {}, topic), " ", make("span", { className: "count" }, say("pages", count)),
    make("span", { className: "terms" }, ...terms.slice(0, 12).map((term) => make("span", {}, term))));
  const node = make("details", { className: "card" }, summary, make("div", { className: "side" }, ...tables.map((table) => renderTable({ ...table, plain: true }))));
  node.style.marginLeft = `${1.2 * (topic.split("/").length - 1)}rem`;
  return node;
}

function render() {
  document.documentElement.lang = chinese ? "zh-CN" : "en";
  const names = Object.keys(sections), sites = sections.sites?.[0];
  const language = make("button", { onclick: () => ((chinese = !chinese), render()) }, say("language"));
  const header = make("header", {}, make("h1", {}, "webcrawl"), make("nav", {}, ...names.map((name) => make("a", { href: `#${name}` }, say(name)))), language);
  const verdict = sites && make("p", { className: sites.alarms ? "verdict alarm" : "verdict well" },
    sites.alarms ? say("alarms", sites.alarms, sites.rows.length) : say("well"));
  const renderBlock = (block) => (block.plot ? renderPlot(block.plot) : "topic" in block ? renderTopic(block) : renderTable(block));
  const parts = names.map((name) => make("section", { id: name }, make("h2", {}, say(name)), ...sections[name].map(renderBlock)));
  document.body.replaceChildren(header, make("main", {}, verdict, ...(parts.length ? parts : [say("nothing")])));
}

render();
