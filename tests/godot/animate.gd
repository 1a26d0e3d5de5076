extends "check.gd"
## An original model plays its sequence, or a pack's character walks. Arguments: `sequence` or
## `character`.

var map
var camera = Camera3D.new()


func run():
	root.size = Vector2i(480, 270)
	map = add_map("res://out/default/m/m.manifest.json")
	root.add_child(camera)
	await call(arguments[0])


func look(from, to):
	camera.look_at_from_position(map.map_to_scene(from), map.map_to_scene(to))


func sequence():
	look(Vector3(40, 30, 70), Vector3(70, 26, 60))
	var before = await picture(map, 2)
	map.fire("button", "SetAnimation", "button_press")
	map.fire("button", "SetPlaybackRate", "0", DotMapWorld.NOBODY)
	expect(difference(before, await picture(map, 2)) == 0, "its first frame is the model at rest")
	map.fire("button", "SetPlaybackRate", "1")
	var pressed = await picture(map, 7)
	pressed.save_png("pressed.png")
	expect(difference(before, pressed) > ENOUGH, "it is pressed in")


func character():
	look(Vector3(60, -110, 50), Vector3(0, 0, 36))
	map.add_child(load("res://addons/dot_map/cast/cast.tscn").instantiate())
	var empty = await picture(map, 2)
	var player = map.play_here("Ann")
	var standing = await picture(map, 4)
	expect(difference(empty, standing) > ENOUGH, "it is drawn")
	var figure = map.get_node("Cast").figure_of(player)
	var animations = figure.find_children("*", "AnimationPlayer", true, false)[0]
	var names = map.pack_character().animations
	expect(animations.current_animation == names.idle, animations.current_animation)
	map.hold(0, Vector2(0, 1))
	(await picture(map, 5)).save_png("running.png")
	expect(animations.current_animation == names.run, animations.current_animation)
