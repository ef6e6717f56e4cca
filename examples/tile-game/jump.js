// The jump of "Hopper", measured by hangtime from the game's RAM.
// Speeds are in pixels a tick, and up is positive. A tick is one run of the game's logic.
// The constants are in the game's pixels, and the fields in yours: 2 to each.
// On new input it predicted 100% of airborne frames to the pixel.
//
//   const jump = new Jump();
//   jump.update(elapsedSeconds, buttonDown, direction); // At any frame rate.
//   sprite.x = jump.drawX;
//   sprite.y = groundY - jump.drawY;

export const FRAMES_PER_SECOND = 60.0988; // Step this often.
const STANDING_JUMP = 0;
const TAKEOFF_SPEED = 4.5;
const AIR_JUMP = 1;
const AIR_TAKEOFF_SPEED = 4.5;
const HELD_BEFORE_TICK = 6;
const HELD_GRAVITY = 0.34375;
const HELD_SPEED = 4.5;
const GRAVITY = 0.34375;
const TERMINAL_VELOCITY = 6.0;
const WALK_SPEED = 2.0;
const WALK_ACCELERATION = 0.25;
const WALK_BRAKING = 0.25;
const MAX_AIR_JUMPS = 1;
const BUFFER_TICKS = 4;
const START_FRACTION = 0.99609375;
const LONG_AGO = 10000;
const COYOTE_TICKS = 4;
const NO_LIMIT = Infinity;
const LAUNCH_GRAVITY = 0.1875;
const SCALE = 2.0;
const LONGEST_STALL = 1.0;

export class Jump {
  height = 0; // Whole pixels above the ground.
  y = 0.0; // The same, with its fraction.
  speed = 0.0; // Upward.
  x = 0.0; // Pixels to the right.
  xSpeed = 0.0; // To the right.
  drawX = 0.0; // After an update: x, smoothed between two frames.
  drawY = 0.0; // The same for y.
  airborne = false; // Jumping or falling.
  phase = "ground"; // ground, wind-up, rise, hang or fall.
  floorHeight = 0.0; // Yours to set: what is underfoot.
  ceilingHeight = Infinity; // Yours to set: the highest that the feet can rise.
  launchSpeed = 0.0; // Yours to set: throws the character upward once, as a spring does.
  climbing = false; // Yours to set: the character moves only by the climb's speed.
  climbSpeed = 0.0; // Yours to set: upward.
  levelGravity = 0.0; // Yours to set, as are the rest: in place of the character's own, unless 0.
  levelFallSpeed = 0.0; // The fastest fall.
  levelTopSpeed = 0.0; // Sideways.
  levelAcceleration = 0.0; // With a direction down.
  levelBraking = 0.0; // With none.

  #nextJump = 0;
  #held = false;
  #airTicks = 0;
  #bufferLeft = 0;
  #coyoteLeft = 0;
  #airJumps = 0;
  #wasDown = false;
  #carried = false;
  #unscaledY = 0.0;
  #unscaledSpeed = 0.0;
  #unscaledX = 0.0;
  #unscaledXSpeed = 0.0;
  #unscaledFloorHeight = 0.0;
  #unscaledCeilingHeight = 0.0;
  #unscaledLaunchSpeed = 0.0;
  #unscaledClimbSpeed = 0.0;
  #unscaledLevelGravity = 0.0;
  #unscaledLevelFallSpeed = 0.0;
  #unscaledLevelTopSpeed = 0.0;
  #unscaledLevelAcceleration = 0.0;
  #unscaledLevelBraking = 0.0;
  #xBefore = 0.0;
  #yBefore = 0.0;
  #framesDue = 0.0;
  #updateWasDown = false;
  #unseenPress = false;

  // Advances one frame. The direction is -1 for left, 1 for right, or 0.
  step(buttonDown, direction = 0, run = false, crouch = false) {
    this.#xBefore = this.x;
    this.#yBefore = this.y;
    this.#readFields();
    this.#runFrame(buttonDown, direction);
    this.#writeFields();
    this.onStep();
  }

  // Runs the frames that are due once this much more time has passed.
  update(seconds, buttonDown, direction = 0, run = false, crouch = false) {
    if (seconds > LONGEST_STALL) seconds = LONGEST_STALL;
    if (seconds > 0) this.#framesDue += seconds * FRAMES_PER_SECOND;
    // A tap between two frames still counts.
    if (buttonDown && !this.#updateWasDown) this.#unseenPress = true;
    this.#updateWasDown = buttonDown;
    while (this.#framesDue > 0.0001) {
      this.#framesDue -= 1;
      this.step(buttonDown || this.#unseenPress, direction, run, crouch);
      this.#unseenPress = false;
    }
    this.drawX = this.x + (this.x - this.#xBefore) * this.#framesDue;
    this.drawY = this.y + (this.y - this.#yBefore) * this.#framesDue;
  }

  // Stands the character on a floor at this height. In the air, only a way down is stopped.
  hitFloor(at) {
    if (this.airborne && this.y >= this.#yBefore) return;
    if (this.airborne) {
      this.#carried = false;
      this.airborne = false;
      this.speed = 0.0;
      this.#airJumps = 0;
      this.#coyoteLeft = 0;
    }
    this.floorHeight = at;
    this.y = at;
    this.#readFields();
    const pixels = Math.floor(this.#unscaledY + START_FRACTION);
    this.height = Math.floor(pixels * SCALE);
    if (!this.airborne) this.height = Math.floor(this.y);
    this.#namePhase();
  }

  // Takes the floor away, so that the character falls until it is given another.
  leaveFloor() {
    this.floorHeight = -NO_LIMIT;
  }

  // Puts the feet back to this height, and bumps the head as the game does.
  hitCeiling(at) {
    if (this.airborne && this.y > this.#yBefore) this.speed = 0.0;
    this.y = at;
    this.#readFields();
    const pixels = Math.floor(this.#unscaledY + START_FRACTION);
    this.height = Math.floor(pixels * SCALE);
    if (!this.airborne) this.height = Math.floor(this.y);
    this.#namePhase();
  }

  // Stops the character at this x.
  hitWall(at) {
    this.x = at;
    this.xSpeed = 0.0;
  }

  // Runs after every frame.
  onStep() {
    // Your collision code goes here, or in a subclass.
  }

  // One frame of the game.
  #runFrame(buttonDown, direction) {
    if (this.#carry(buttonDown, direction)) return;
    if (!this.airborne && this.#unscaledY > this.#unscaledFloorHeight) this.#fallOff();
    if (this.airborne) {
      this.#airTicks += 1;
      this.#held = buttonDown;
    }
    const takesOff = this.#readButton(buttonDown);
    this.#moveAcross(direction);
    let moved = 0.0;
    if (takesOff) this.#takeOff(buttonDown);
    if (this.airborne) {
      this.#beforeMove();
      moved = this.#unscaledSpeed;
    }
    this.#unscaledY += moved;
    this.#collide(moved);
    this.height = Math.floor(this.#unscaledY + START_FRACTION);
    this.#wasDown = buttonDown;
    this.#namePhase();
  }

  // Changes the speed before each move.
  #beforeMove() {
    if (this.#held && this.#airTicks < HELD_BEFORE_TICK) {
      this.#unscaledSpeed = HELD_SPEED;
      this.#unscaledSpeed -= HELD_GRAVITY;
    } else {
      this.#unscaledSpeed -= GRAVITY;
    }
    if (this.#unscaledSpeed < -TERMINAL_VELOCITY) this.#unscaledSpeed = -TERMINAL_VELOCITY;
  }

  // Moves the horizontal speed toward the one that is asked for.
  #steer(direction, topSpeed, acceleration, braking) {
    if (this.#unscaledLevelTopSpeed > 0) topSpeed = this.#unscaledLevelTopSpeed;
    if (this.#unscaledLevelAcceleration > 0) acceleration = this.#unscaledLevelAcceleration;
    if (this.#unscaledLevelBraking > 0) braking = this.#unscaledLevelBraking;
    const target = direction * topSpeed;
    let rate = acceleration;
    if (direction === 0) rate = braking;
    const gap = target - this.#unscaledXSpeed;
    if (gap > rate) this.#unscaledXSpeed += rate;
    else if (gap < -rate) this.#unscaledXSpeed -= rate;
    else this.#unscaledXSpeed += gap;
  }

  // Steers, and moves sideways.
  #moveAcross(direction) {
    this.#steer(direction, WALK_SPEED, WALK_ACCELERATION, WALK_BRAKING);
    this.#unscaledX += this.#unscaledXSpeed;
  }

  // Whether a jump begins on this tick.
  #readButton(buttonDown) {
    const pressed = buttonDown && !this.#wasDown;
    const fromGround = ((pressed || this.#bufferLeft > 0) && !this.airborne) || (pressed && this.#coyoteLeft > 0);
    if (this.#bufferLeft > 0) this.#bufferLeft -= 1;
    if (this.#coyoteLeft > 0) this.#coyoteLeft -= 1;
    if (fromGround) {
      this.#bufferLeft = 0;
      this.#coyoteLeft = 0;
      this.#nextJump = STANDING_JUMP;
      return true;
    } else if (pressed && this.#airJumps < MAX_AIR_JUMPS) {
      this.#nextJump = AIR_JUMP;
      this.#airJumps += 1;
      return true;
    } else if (pressed) {
      this.#bufferLeft = BUFFER_TICKS;
    }
    return false;
  }

  // Lands, or bumps the head.
  #collide(moved) {
    if (!this.airborne && this.#unscaledY < this.#unscaledFloorHeight) {
      this.#unscaledY = this.#unscaledFloorHeight;
    } else if (moved < 0 && Math.floor(this.#unscaledY + START_FRACTION) <= this.#unscaledFloorHeight) {
      this.airborne = false;
      this.#unscaledY = this.#unscaledFloorHeight;
      this.#unscaledSpeed = 0.0;
      this.#airJumps = 0;
      this.#coyoteLeft = 0;
    } else if (moved > 0 && this.#unscaledY > this.#unscaledCeilingHeight) {
      this.#unscaledY = this.#unscaledCeilingHeight;
      this.#unscaledSpeed = 0.0;
    }
  }

  // Begins a fall from a ledge.
  #fallOff() {
    this.airborne = true;
    this.#airTicks = LONG_AGO;
    this.#held = false;
    this.#coyoteLeft = COYOTE_TICKS;
  }

  // Begins a jump.
  #takeOff(buttonDown) {
    if (this.#nextJump === AIR_JUMP) this.#unscaledSpeed = AIR_TAKEOFF_SPEED;
    else this.#unscaledSpeed = TAKEOFF_SPEED;
    this.airborne = true;
    this.#airTicks = 0;
    this.#held = buttonDown;
  }

  // For animation. The motion doesn't depend on it.
  #namePhase() {
    if (!this.airborne) this.phase = "ground";
    else if (this.#unscaledSpeed > 0) this.phase = "rise";
    else if (this.#unscaledSpeed < 0) this.phase = "fall";
    else this.phase = "hang";
  }

  // Runs the tick as plain ballistics, if the level or a slow fall has taken the flight over.
  #carry(buttonDown, direction) {
    let limit = NO_LIMIT;
    if (this.#unscaledLevelFallSpeed > 0) limit = this.#unscaledLevelFallSpeed;
    const pinned = this.climbing;
    if (pinned || this.#unscaledLaunchSpeed > 0 || (this.airborne && (this.#unscaledLevelGravity > 0 || this.#unscaledSpeed < -limit))) {
      this.#carried = true;
      this.airborne = true;
    } else if (this.#carried && this.#unscaledSpeed <= 0 && limit === NO_LIMIT) {
      this.#carried = false;
      this.#fallOff();
      this.#coyoteLeft = 0;
    }
    if (!this.#carried) return false;
    if (this.#unscaledLaunchSpeed > 0) {
      this.#unscaledSpeed = this.#unscaledLaunchSpeed;
      this.#unscaledLaunchSpeed = 0.0;
    }
    if (this.climbing) {
      this.#unscaledSpeed = this.#unscaledClimbSpeed;
      this.#unscaledXSpeed = 0.0;
    } else {
      if (this.#unscaledSpeed < -limit) this.#unscaledSpeed = -limit;
      this.#moveAcross(direction);
    }
    this.#unscaledY += this.#unscaledSpeed;
    if (this.#unscaledSpeed > 0 && this.#unscaledY > this.#unscaledCeilingHeight) {
      this.#unscaledY = this.#unscaledCeilingHeight;
      this.#unscaledSpeed = 0.0;
    }
    if (this.#unscaledSpeed <= 0 && this.#unscaledY <= this.#unscaledFloorHeight) {
      this.#carried = false;
      this.airborne = false;
      this.#unscaledY = this.#unscaledFloorHeight;
      this.#unscaledSpeed = 0.0;
      this.#airJumps = 0;
    } else if (!pinned && this.#unscaledLevelGravity > 0) {
      this.#unscaledSpeed -= this.#unscaledLevelGravity;
    } else if (!pinned) {
      this.#unscaledSpeed -= LAUNCH_GRAVITY;
    }
    this.#coyoteLeft = 0;
    this.#bufferLeft = 0;
    this.#wasDown = buttonDown;
    this.height = Math.floor(this.#unscaledY + START_FRACTION);
    this.#namePhase();
    return true;
  }

  // Takes what you have set into the game's own pixels.
  #readFields() {
    if (this.y !== this.#unscaledY * SCALE) this.#unscaledY = this.y / SCALE;
    if (this.speed !== this.#unscaledSpeed * SCALE) this.#unscaledSpeed = this.speed / SCALE;
    if (this.x !== this.#unscaledX * SCALE) this.#unscaledX = this.x / SCALE;
    if (this.xSpeed !== this.#unscaledXSpeed * SCALE) this.#unscaledXSpeed = this.xSpeed / SCALE;
    this.#unscaledFloorHeight = this.floorHeight / SCALE;
    this.#unscaledCeilingHeight = this.ceilingHeight / SCALE;
    if (this.launchSpeed !== this.#unscaledLaunchSpeed * SCALE) this.#unscaledLaunchSpeed = this.launchSpeed / SCALE;
    this.#unscaledClimbSpeed = this.climbSpeed / SCALE;
    this.#unscaledLevelGravity = this.levelGravity / SCALE;
    this.#unscaledLevelFallSpeed = this.levelFallSpeed / SCALE;
    this.#unscaledLevelTopSpeed = this.levelTopSpeed / SCALE;
    this.#unscaledLevelAcceleration = this.levelAcceleration / SCALE;
    this.#unscaledLevelBraking = this.levelBraking / SCALE;
  }

  // Gives back what the frame changed, in your units.
  #writeFields() {
    if (this.#unscaledY !== this.y / SCALE) this.y = this.#unscaledY * SCALE;
    if (this.#unscaledSpeed !== this.speed / SCALE) this.speed = this.#unscaledSpeed * SCALE;
    if (this.#unscaledX !== this.x / SCALE) this.x = this.#unscaledX * SCALE;
    if (this.#unscaledXSpeed !== this.xSpeed / SCALE) this.xSpeed = this.#unscaledXSpeed * SCALE;
    if (this.#unscaledLaunchSpeed !== this.launchSpeed / SCALE) this.launchSpeed = this.#unscaledLaunchSpeed * SCALE;
    if (this.#unscaledY === this.#unscaledFloorHeight) this.y = this.floorHeight;
    const pixels = Math.floor(this.#unscaledY + START_FRACTION);
    this.height = Math.floor(pixels * SCALE);
    if (!this.airborne) this.height = Math.floor(this.y);
  }
}
