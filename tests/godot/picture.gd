extends "check.gd"
## Draws what `dotbsp shot` does by default, at half its size. Arguments: EXPOSURE [MANIFEST OUT]...


func run():
	root.size = Vector2i(640, 360)
	var camera = Camera3D.new()
	camera.keep_aspect = Camera3D.KEEP_WIDTH
	camera.fov = 100
	root.add_child(camera)
	for at in range(1, arguments.size(), 2):
		var map = add_map(arguments[at], {"exposure": float(arguments[0])})
		var spawn = map.spawns()[0]
		camera.position = spawn.origin + map.map_to_scene(Vector3(0, 0, 64))
		camera.rotation.y = spawn.basis.get_euler().y
		for _frame in 3:
			await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png(arguments[at + 1])
		map.free()
