# Plays input.txt on exported controllers, in Godot 3. src/export/tests/engines.rs describes the exchange.

extends SceneTree

const LEVEL = [
	"launch_speed", "climb_speed", "level_gravity", "level_fall_speed", "level_top_speed", "level_acceleration", "level_braking"
]

func _init():
	var file = File.new()
	file.open("res://input.txt", File.READ)
	var jump
	for line in file.get_as_text().split("\n", false):
		var cells = line.split(" ")
		if cells.size() == 1:
			jump = load("res://%s.gd" % line).new()
			continue
		jump.floor_height = float(cells[4])
		jump.ceiling_height = float(cells[5])
		jump.climbing = cells[6] == "1"
		for at in LEVEL.size():
			jump.set(LEVEL[at], float(cells[7 + at]) / 16)
		jump.step(cells[0] == "1", int(cells[1]), cells[2] == "1", cells[3] == "1")
		print("> ", jump.height, " ", int(jump.airborne), " ", int(floor(jump.x * 65536)))
	quit()
