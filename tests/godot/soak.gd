extends "check.gd"
## Loads each manifest, runs it for 10 s with a body in it, and prints how long the load took.


func run():
	var times = []
	for path in arguments:
		var began = Time.get_ticks_msec()
		var map = add_map(path)
		await physics_frame
		times.append(Time.get_ticks_msec() - began)
		print("%d ms %s" % [times[-1], path])
		var body = CharacterBody3D.new()
		body.add_child(CollisionShape3D.new())
		body.get_child(0).shape = BoxShape3D.new()
		map.add_child(body)
		var player = map.add_body(body, 2)
		for spawn in map.spawns().slice(0, 1):
			map.respawn(player, spawn)
		for _tick in 600:
			body.velocity.y = maxf(body.velocity.y - 0.25, -20)
			body.move_and_slide()
			map.advance(1)
			await physics_frame
		expect(map.get_tick() == 600, path)
		map.free()
	times.sort()
	print(
		"%d maps: median %d ms, slowest %d ms" % [times.size(), times[times.size() / 2], times[-1]]
	)
