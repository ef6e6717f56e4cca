// The answer to "Measure from here".

import { byId, element } from "./dom.js";

/**
 * @typedef {object} Start
 * @property {string} extension
 * @property {string} text
 * @property {{file: string, command: string} | {error: string}} saved
 */

/**
 * @typedef {object} Findings
 * @property {"ok" | "no_jump" | "failed"} status
 * @property {number | null} height
 * @property {string | null} detail
 * @property {string[]} warnings
 * @property {string[]} description
 * @property {{name: string, caption: string, url: string}[]} pictures
 */

/** @typedef {{frame: number, start: Start, betterStart: Start | null, findings: Findings}} Outcome */

const VERDICTS = { ok: "A jump was measured", no_jump: "No jump was found", failed: "Nothing could be measured" };

/** @param {string} clause */
export function sentence(clause) {
  return clause.replace(/^./, (letter) => letter.toUpperCase()).replace(/\.?$/, ".");
}

/**
 * Where a start is saved, a link to download it, and the command that measures from it.
 * @param {Start} start
 * @param {string} title What to call it.
 * @param {string} id
 * @param {string} name The game's.
 */
function offer({ extension, text, saved }, title, id, name) {
  const href = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
  const link = element("a", { href, download: `${name}-${id}.${extension}` }, "Download it");
  if ("error" in saved) return element("p", { id, className: "doubt" }, `${title} wasn't saved: ${saved.error}. `, link);
  const where = element("p", {}, `${title} is saved as `, element("code", {}, saved.file), ". ", link);
  return element("div", { id }, where, element("pre", {}, saved.command));
}

/**
 * Fills in the result below the game, and sums it up beside the game.
 * @param {Outcome} outcome
 * @param {string} name The game's.
 */
export function showResult({ frame, start, betterStart, findings }, name) {
  const { status, height, detail, warnings, description } = findings;
  const heading = `${VERDICTS[status]} from frame ${frame}`;
  const pictures = findings.pictures.map(({ name, caption, url }) => {
    const image = element("img", { src: url, alt: caption });
    const className = name.endsWith(".svg") ? "chart" : "";
    return element("figure", { className }, image, element("figcaption", {}, caption));
  });
  byId("result").replaceChildren(
    element("h2", {}, heading),
    ...(detail && status !== "ok" ? [element("p", { className: "doubt" }, sentence(detail))] : []),
    ...warnings.map((warning) => element("p", { className: "doubt" }, sentence(`Warning: ${warning}`))),
    ...(betterStart ? [offer(betterStart, "The better start, clear of the ceiling,", "better-start", name)] : []),
    offer(start, "Your start", "start", name),
    element("div", { className: "pictures" }, ...pictures),
    element("ul", {}, ...description.map((line) => element("li", {}, line))),
    ...(detail && status === "ok" ? [element("p", {}, sentence(`Note: ${detail}`))] : []),
  );
  byId("result").hidden = false;

  const size = height === null ? "" : `: ${height} px high`;
  const caution = warnings.length === 0 ? "" : ", with a warning";
  byId("status").replaceChildren(`${heading}${size}${caution}. `, element("a", { href: "#result" }, "See the result"));
}
