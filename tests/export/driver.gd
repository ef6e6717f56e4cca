# Plays input.txt on exported controllers, in Godot 3. src/export/tests/engines.rs describes the exchange.

extends SceneTree

const LEVEL = [
	"launch_speed", "climb_speed", "level_gravity", "level_fall_speed", "level_top_speed", "level_acceleration", "level_braking"
]
const SECONDS = 1
const COLLISIONS = 2
const WALL = 40

func _init():
	var file = File.new()
	file.open("res://input.txt", File.READ)
	var jump
	var way
	for line in file.get_as_text().split("\n", false):
		var cells = line.split(" ")
		if cells.size() == 2:
			jump = load("res://%s.gd" % cells[0]).new()
			way = int(cells[1])
			continue
		if way != COLLISIONS:
			jump.floor_height = float(cells[4])
			jump.ceiling_height = float(cells[5])
		jump.climbing = cells[6] == "1"
		for at in LEVEL.size():
			jump.set(LEVEL[at], float(cells[7 + at]) / 16)
		var controls = [cells[0] == "1", int(cells[1]), cells[2] == "1", cells[3] == "1"]
		if way == SECONDS:
			for _part in 3:
				jump.callv("update", [1 / jump.FRAMES_PER_SECOND / 3] + controls)
		else:
			jump.callv("step", controls)
		if way == COLLISIONS:
			collide(jump, float(cells[4]), float(cells[5]))
		print("> ", jump.height, " ", int(jump.airborne), " ", int(floor(jump.x * 65536)))
	quit()

func collide(jump, bottom, top):
	if jump.x > WALL:
		jump.hit_wall(WALL)
	if jump.y > top:
		jump.hit_ceiling(top)
	if jump.height <= bottom:
		jump.hit_floor(bottom)
	else:
		jump.leave_floor()
