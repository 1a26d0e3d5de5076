extends SceneTree
## What the scripts beside this share. Each has its own `run`, and ends by printing "done".

var arguments = OS.get_cmdline_user_args()


func _initialize():
	await process_frame
	await call("run")
	for child in root.get_children():
		child.free()
	# The mixer lets go of sounds on a thread of its own.
	for _pause in 20:
		OS.delay_msec(15)
		await process_frame
	print("done")
	quit()


func expect(holds, what):
	if not holds:
		push_error("expected: %s" % [what])


func add_map(path, properties = {}):
	var map = DotMapWorld.new()
	for key in properties:
		map.set(key, properties[key])
	root.add_child(map)
	expect(map.load_manifest(path) == OK, map.get_error_message())
	return map


func ticks(count):
	for _tick in count:
		await physics_frame


## Gives whether it came true.
func until(holds, most = 600):
	for _tick in most:
		if holds.call():
			return true
		await physics_frame
	return false


func state(map, name):
	var found = map.find(name)
	return map.state_of(found[0]) if found else {}


## What a shot between two points of the map strikes.
func struck(map, from, to, layers = 2):
	var ray = PhysicsRayQueryParameters3D.create(
		map.map_to_scene(from), map.map_to_scene(to), layers
	)
	return map.get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
