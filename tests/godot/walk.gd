extends "check.gd"
## Plays the example's own controller on the two sample courses, with its own keys.

var game
var map
var player
var hurt_at = []


func run():
	await foundry()
	game.free()
	await lava()
	game.free()
	await garden()


func start(course, use_plugins = true):
	game = load("res://solo.tscn").instantiate()
	game.manifest = "res://out/wipeout/%s/%s.manifest.json" % [course, course]
	game.get_node("Map").use_plugins = use_plugins
	root.add_child(game)
	map = game.map
	player = game.player
	await ticks(30)
	expect(player.is_on_floor() and absf(feet().z) < 0.5, ["it stands on the floor", feet()])


func feet():
	return map.scene_to_map(player.global_position)


func health():
	return map.state_of(player.id).health


func face(x, y):
	player.look_at(map.map_to_scene(Vector3(x, y, feet().z)))


func walk(x, y, most = 600):
	Input.action_press("forward")
	var is_there = func():
		face(x, y)
		return Vector2(feet().x - x, feet().y - y).length() < 12
	var has_arrived = await until(is_there, most)
	Input.action_release("forward")
	await until(func(): return player.velocity.slide(Vector3.UP).length() < 0.01, 40)
	return has_arrived


func go(x, y):
	var has_arrived = await walk(x, y)
	expect(has_arrived, ["it gets to", x, y, "not", feet()])


func foundry():
	await start("foundry_run")
	var floor_body = player.get_slide_collision(0).get_collider()
	expect(floor_body.get_meta("footstep") == "concrete", "the floor has its surface")
	await go(700, 0)
	expect(not await walk(860, 0, 60), "the shut door stops it")
	await go(720, 72)
	face(800, 72)
	expect(map.use(player.id) == map.find("door_button")[0], "the use key reaches the button")
	await go(720, 0)
	await go(900, 0)
	await go(1700, 0)

	# Left to the map, the lava kills, and the plugin brings the body back to its checkpoint.
	await ticks(400)
	map.teleport(player.id, map.map_to_scene(Vector3(900, 0, 1)))
	await go(1200, 0)
	expect(await until(func(): return health() <= 0), "the lava kills")
	expect(await until(func(): return health() == 100), "it is respawned")
	expect(absf(feet().x - 1504) < 20, ["at its checkpoint", feet()])

	await go(1950, 0)
	expect(absf(feet().z - 160) < 1, ["the ladder leads to the gallery", feet()])
	for y in [152, -152]:
		await go(2260, y)
		face(2400, y)
		Input.action_press("use")
		await ticks(3)
		Input.action_release("use")
	await go(2260, 0)
	await go(2480, 0)
	expect(map.facts_of(player.id).get("place") == 1, "the plugin sees it finish")


## It stands on the lava floor for the whole cycle, and the game keeps the health.
func lava():
	await start("foundry_run", false)
	map.teleport(player.id, map.map_to_scene(Vector3(900, 0, 1)))
	map.on_damage = func(_hit): hurt_at.append(map.get_tick())
	map.start_trace()
	await go(1200, 0)
	await ticks(480)
	var entered = map.take_trace().filter(func(line): return line.output == "OnTrigger")[0].tick
	var seconds = hurt_at.map(func(tick): return (tick - entered) / 60.0)
	expect(seconds.size() >= 5 and seconds[0] < 3.6 and seconds[-1] > 5.4, seconds)
	expect(seconds.all(func(time): return time >= 3.0 and time <= 6.0), seconds)
	expect(health() == 100, "a game's own damage takes the place of the map's")


func garden():
	await start("garden_dash")
	var ferry = map.node_of(map.find("ferry")[0])
	var home = ferry.global_position
	map.teleport(player.id, map.map_to_scene(Vector3(1890, 0, 1)))
	expect(await until(func(): return ferry.global_position != home), "the platform leaves")
	expect(await until(func(): return ferry.global_position == home), "and comes back")
	await go(1984, 0)
	var boarded = feet()
	await until(func(): return map.scene_to_map(ferry.global_position - home).x == 384.0, 300)
	expect(feet().distance_to(boarded + Vector3(384, 0, 0)) < 8, ["it rides", boarded, feet()])
	await go(2600, 0)
	await go(2860, 0)
	expect(feet().z > 255, ["the push lifts it to the terrace", feet()])
	await walk(3040, 0, 60)
	expect(feet().x > 3136, ["the teleport takes it on", feet()])
