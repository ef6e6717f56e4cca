// The answer to "Measure from here".

import { byId, element } from "./dom.js";

/**
 * @typedef {object} Outcome
 * @property {number} frame
 * @property {{extension: string, text: string}} start
 * @property {{file: string, command: string} | {error: string}} saved
 * @property {"ok" | "no_jump" | "failed"} status
 * @property {string | null} detail
 * @property {string[]} warnings
 * @property {string[]} description
 * @property {{name: string, caption: string, url: string}[]} pictures
 */

const VERDICTS = { ok: "A jump was measured", no_jump: "No jump was found", failed: "Nothing could be measured" };

/** @param {string} clause */
export function sentence(clause) {
  return clause.replace(/^./, (letter) => letter.toUpperCase()).replace(/\.?$/, ".");
}

/**
 * @param {Outcome} outcome
 * @param {string} name The game's.
 */
function startOf({ start, saved }, name) {
  const href = `data:text/plain;charset=utf-8,${encodeURIComponent(start.text)}`;
  const link = element("a", { href, download: `${name}-start.${start.extension}` }, "Download the start");
  if ("error" in saved) return [element("p", { className: "doubt" }, `The start wasn't saved: ${saved.error}. `, link)];
  return [
    element("p", {}, "The start is saved as ", element("code", { id: "file" }, saved.file), ". ", link),
    element("pre", { id: "command" }, saved.command),
  ];
}

/**
 * @param {Outcome} outcome
 * @param {string} name The game's.
 */
export function showResult(outcome, name) {
  const { frame, status, detail, warnings, description } = outcome;
  const doubts = warnings.map((warning) => `Warning: ${warning}`);
  const pictures = outcome.pictures.map(({ name, caption, url }) => {
    const image = element("img", { src: url, alt: caption });
    const className = name.endsWith(".svg") ? "chart" : "";
    return element("figure", { className }, image, element("figcaption", {}, `${caption} (${name})`));
  });
  byId("result").replaceChildren(
    element("h2", {}, `${VERDICTS[status]} from frame ${frame}`),
    ...(detail ? [element("p", { className: status === "ok" ? "" : "doubt" }, sentence(detail))] : []),
    ...doubts.map((doubt) => element("p", { className: "doubt" }, sentence(doubt))),
    ...startOf(outcome, name),
    element("div", { className: "pictures" }, ...pictures),
    element("ul", {}, ...description.map((line) => element("li", {}, line))),
  );
  byId("result").hidden = false;
}
