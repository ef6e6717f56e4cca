// Plays input.txt on exported controllers. src/export/tests/engines.rs describes the exchange.

import { readFileSync } from "node:fs";

const LEVEL = [
  "launchSpeed",
  "climbSpeed",
  "levelGravity",
  "levelFallSpeed",
  "levelTopSpeed",
  "levelAcceleration",
  "levelBraking",
];

const output = [];
let jump;
for (const line of readFileSync("input.txt", "utf8").trim().split("\n")) {
  const [first, direction, run, crouch, floor, ceiling, climbing, ...level] = line.split(" ").map(Number);
  if (direction === undefined) {
    jump = new (await import(`./${first}.mjs`)).Jump();
    continue;
  }
  jump.floorHeight = floor;
  jump.ceilingHeight = ceiling;
  jump.climbing = climbing === 1;
  LEVEL.forEach((name, at) => (jump[name] = (level[at] ?? 0) / 16));
  jump.step(first === 1, direction, run === 1, crouch === 1);
  output.push(`> ${jump.height} ${Number(jump.airborne)} ${Math.floor(jump.x * 65536)}`);
}
console.log(output.join("\n"));
