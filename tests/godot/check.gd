extends SceneTree
## What the scripts beside this share. Each has its own `run`, and ends by printing "done".

## So many pixels must change for a picture to count as another.
const ENOUGH = 8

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


## All that the labels at and below a node show.
func words(node):
	var labels = [node] + node.find_children("*", "", true, false)
	labels = labels.filter(func(it): return "text" in it and it.is_visible_in_tree())
	return " ".join(labels.map(func(it): return it.text))


## What the window shows after so many frames of four ticks.
func picture(map, frames):
	for _frame in frames:
		await process_frame
		map.advance(4)
	await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


## In pixels, counted until there are enough.
func difference(first, second):
	if first.get_data() == second.get_data():
		return 0
	var bytes = [first.get_data(), second.get_data()]
	var step = bytes[0].size() / (first.get_width() * first.get_height())
	var count = 0
	for at in range(0, bytes[0].size(), step):
		var apart = func(part): return absi(bytes[0][at + part] - bytes[1][at + part]) > 2
		count += int([0, 1, 2].any(apart))
		if count > ENOUGH:
			break
	return count
