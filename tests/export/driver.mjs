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

const [SECONDS, COLLISIONS, WALL] = [1, 2, 40];

const output = [];
let jump, way, rate;
for (const line of readFileSync("input.txt", "utf8").trim().split("\n")) {
  const [first, direction, run, crouch, floor, ceiling, climbing, ...level] = line.split(" ").map(Number);
  if (run === undefined) {
    const { Jump, FRAMES_PER_SECOND } = await import(`./${first}.mjs`);
    [jump, way, rate] = [new Jump(), direction, FRAMES_PER_SECOND];
    continue;
  }
  if (way !== COLLISIONS) [jump.floorHeight, jump.ceilingHeight] = [floor, ceiling];
  jump.climbing = climbing === 1;
  LEVEL.forEach((name, at) => (jump[name] = (level[at] ?? 0) / 16));
  const controls = [first === 1, direction, run === 1, crouch === 1];
  if (way !== SECONDS) jump.step(...controls);
  else for (let part = 0; part < 3; part++) jump.update(1 / rate / 3, ...controls);
  if (way === COLLISIONS) {
    if (jump.x > WALL) jump.hitWall(WALL);
    if (jump.y > ceiling) jump.hitCeiling(ceiling);
    if (jump.height <= floor) jump.hitFloor(floor);
    else jump.leaveFloor();
  }
  output.push(`> ${jump.height} ${Number(jump.airborne)} ${Math.floor(jump.x * 65536)}`);
}
console.log(output.join("\n"));
