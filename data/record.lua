-- Records a trace for `hangtime fit` in FCEUX. docs/traces.md has the steps.
--
-- Stand the player on open ground, set the address below, and run this file. From that moment it
-- presses the button for 1 frame, then 2, and so on, and writes the position on every frame.

-- A setting can also come from the environment, such as HANGTIME_Y=0xCE.
local settings = {
  y = nil,          -- The address of the player's vertical position in whole pixels, such as 0xCE.
  subpixel = nil,   -- The address of its fraction in 256ths, if you know one.
  button = "A",     -- A, B, up, or several at once: "A+B".
  longest = 60,     -- The longest hold, in frames.
  wait = 150,       -- Frames recorded after the release.
  out = "trace.csv",
}

-- Frames of standing before the press, which show where the ground is.
local STANDING = 4
local BUTTONS = { a = "A", b = "B", up = "up", down = "down", left = "left", right = "right",
  select = "select", start = "start" }

local function setting(name)
  return os.getenv("HANGTIME_" .. name:upper()) or settings[name]
end

local function integer(name, least, most)
  local text = tostring(setting(name))
  local value = tonumber((text:gsub("^%$", "0x")))
  if not value or value % 1 ~= 0 or value < least or value > most then
    error(("set `%s` to a whole number from %d to %d; it is %s"):format(name, least, most, text), 0)
  end
  return value
end

-- Every button is given, so that the keyboard can't disturb a trial.
local function pad(chord)
  local state = {}
  for _, name in pairs(BUTTONS) do
    state[name] = false
  end
  for name in chord:gmatch("[^+%s]+") do
    state[BUTTONS[name:lower()] or error("the pad has no button `" .. name .. "`", 0)] = true
  end
  return state
end

local y = integer("y", 0, 0xFFFF)
local subpixel = setting("subpixel") and integer("subpixel", 0, 0xFFFF)
local longest, wait = integer("longest", 1, 1000), integer("wait", 1, 1000)
local pressed, released = pad(setting("button")), pad("")
local file = assert(io.open(setting("out"), "w"))

-- A state can be saved only between frames.
emu.frameadvance()
local start = savestate.create()
savestate.save(start)
emu.speedmode("maximum")
file:write("trial,frame,button,y\n")
for hold = 1, longest do
  savestate.load(start)
  for frame = -STANDING, hold + wait - 1 do
    local down = frame >= 0 and frame < hold
    joypad.set(1, down and pressed or released)
    emu.frameadvance()
    -- In whole numbers, because `%f` follows the system's decimal mark. 1/256 is 0.00390625.
    local fraction = subpixel and (".%08d"):format(memory.readbyte(subpixel) * 390625) or ""
    file:write(("%d,%d,%d,%d%s\n"):format(hold, frame, down and 1 or 0, memory.readbyte(y), fraction))
  end
end
assert(file:close())
savestate.load(start)
emu.speedmode("normal")
print("Wrote " .. setting("out") .. ". Next: hangtime fit " .. setting("out") .. " --y-down")
