-- For FCEUX: writes RAM after each frame of the movie, to the file that RAM_FILE names.
emu.speedmode("maximum")
local file = assert(io.open(os.getenv("RAM_FILE"), "wb"))
while not movie.active() or emu.framecount() < movie.length() do
  emu.frameadvance()
  file:write(memory.readbyterange(0, 0x800))
end
file:close()
os.exit(0)
