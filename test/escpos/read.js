// Reads ESC/POS from standard input with npos, and writes what a printer would do with it, as JSON.
// The tests of edge/internal/render run this.
"use strict";

const fs = require("node:fs");
// The package's own index would load a USB driver.
const Parser = require("npos/lib/parser");
const rules = require("npos/lib/parser/rules");
const raster = require("npos/lib/codecs/raster");

// npos lacks the command for QR codes. Like its siblings, that gives its own length.
rules[0x1d]["(k"] = [0, "d16"];

const raw = fs.readFileSync(0);
const { tree, error } = new Parser(rules).analyze(raw);
if (error) throw error;

// Text is its lines, dots is each row of each image in 0s and 1s, and commands counts each by name.
const paper = { text: "", dots: [], codes: [], commands: {} };
let encoding = "ascii";
for (const node of tree) {
  // npos would take a command that runs past the end.
  if (node.offset + node.length > raw.length) throw new Error(`the command at byte ${node.offset} is cut short`);
  const bytes = raw.subarray(node.offset, node.offset + node.length);
  if (node.ascii === "STX") {
    paper.text += new TextDecoder(encoding, { fatal: true }).decode(bytes);
    continue;
  }
  const name = `${node.ascii} ${node.fn}`;
  paper.commands[name] = (paper.commands[name] ?? 0) + 1;
  if (name === "FS &") encoding = "gb18030";
  if (name === "ESC t") encoding = "windows-1252";
  if (name === "GS (k" && bytes.toString("latin1", 5, 8) === "1P0") paper.codes.push(bytes.toString("utf8", 8));
  if (name === "GS v0") {
    const image = raster.decode(raw, [node]);
    for (let y = 0; y < image.height; y++) {
      paper.dots.push(Array.from({ length: image.width }, (_, x) => (image.getPixel(x, y) ? "0" : "1")).join(""));
    }
  }
}
process.stdout.write(JSON.stringify(paper));
