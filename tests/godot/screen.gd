extends "check.gd"
## What the addon's player, cast and HUD show of a game of hiding as props, and of one with a menu.
## Arguments: the two manifests.

var map
var hud
var cast


func run():
	await hunter()
	map.free()
	await own_controller()
	map.free()
	await menu_and_chat()


func start(path, bots):
	map = add_map(path, {"bots": bots})
	map.add_child(load("res://addons/dot_map/player/player.tscn").instantiate())
	hud = map.get_node("Player/Hud/Root")
	cast = map.get_node("Player/Cast")
	return map.play_here("[b]Ann")


func wait(seconds):
	for _frame in int(seconds * 4):
		map.advance_time(0.25)
		await process_frame
	await process_frame


func press(key):
	for is_down in [true, false]:
		var event = InputEventKey.new()
		event.physical_keycode = key
		event.keycode = key
		event.pressed = is_down
		Input.parse_input_event(event)
		await wait(0.25)


func figures(kind):
	var has_it = func(id): return map.state_of(id).get("appearance", {}).get("kind") == kind
	return Array(map.figures()).filter(has_it)


func hunter():
	var me = start(arguments[0], 5)
	await wait(1)
	expect("You are a hunter" in words(hud) and "blindfolded" in words(hud), words(hud))
	expect(hud.get_node("Situation").color.a == 1.0, "the veil is opaque")
	expect(map.figures() == PackedInt64Array([me]), "the blind are sent nobody")
	await wait(20)
	expect(hud.get_node("Situation").color.a == 0.0 and "Time left" in words(hud), words(hud))
	expect(map.get_node("Player/Eyes/Hands").find_children("*", "DotMapModel", true, false), "a gun")
	expect(figures("prop").size() > 0, "some wear props")
	for id in figures("prop"):
		var figure = cast.figure_of(id)
		expect(figure.find_children("*", "DotMapModel", false, false), "its prop is drawn")
		expect(words(figure) == "", "it has no name tag")
	expect("Bot" in words(cast), "the other hunter has one")
	expect(not cast.figure_of(me).visible, "its own body is not in its eyes")

	var loaded = map.own_state().weapons[0].loaded
	Input.action_press("attack")
	Input.action_press("scores")
	await wait(0.5)
	Input.action_release("attack")
	expect(map.own_state().weapons[0].loaded < loaded, "the key fires")
	expect("[b]Ann" in words(hud.get_node("Panels/Top/Scores")), words(hud))
	Input.action_release("scores")


## The size and speed that a game gives a player reach a body on Godot's physics, which can be shot.
func own_controller():
	map = add_map(arguments[0])
	var players = []
	for number in 2:
		var player = load("res://player.gd").new(map)
		root.add_child(player)
		player.id = map.add_body(player)
		players.append(player)
	map.advance(5)
	var prop = players.filter(func(it): return map.facts_of(it.id).get("side") == "props")[0]
	var worn = map.find("barrel")[0]
	var above = map.node_of(worn).global_position + Vector3(0.9, 0.1, 0)
	map.teleport(prop.id, above)
	prop.look_at(map.node_of(worn).global_position + Vector3.UP * 0.1)
	prop.eyes.rotation.x = -0.9
	map.use(prop.id)
	await ticks(2)
	map.advance(2)
	prop.move(1.0 / 60)
	var state = map.state_of(prop.id)
	var hull = prop.get_child(0).shape
	expect(state.resized and is_equal_approx(hull.height, state.height), [state, hull.height])
	expect(hull.height != map.movement().height, "it has another size")
	await ticks(2)
	var middle = map.scene_to_map(prop.global_position + Vector3.UP * hull.height / 2)
	var hit = struck(map, middle + Vector3(0, 0, 60), middle)
	expect(map.entity_of(hit) == prop.id, "a shot strikes it")
	var profile = map.movement()
	expect(profile.air_accelerate > 0 and "auto_jump" in profile and "friction" in profile, profile)
	for player in players:
		player.free()


func menu_and_chat():
	var me = start(arguments[1], 0)
	await wait(1)
	Input.action_press("attack2")
	await wait(0.5)
	Input.action_release("attack2")
	var first = map.own_state().menu
	expect(first and first.title in words(hud.get_node("Menu")), ["the second attack", words(hud)])
	var models = map.find_children("*", "DotMapModel", true, false).size()
	for _step in 3:
		if map.own_state().menu:
			await press(KEY_1)
	expect(map.find_children("*", "DotMapModel", true, false).size() > models, "a prop is drawn")

	await press(KEY_ENTER)
	var line = hud.get_node("Panels/Self/ChatLine")
	line.text = "[url]hello"
	var feet = map.own_body().feet
	Input.action_press("forward")
	await wait(0.5)
	expect(map.own_body().feet == feet, "typing moves nobody")
	await press(KEY_ENTER)
	Input.action_release("forward")
	expect("[b]Ann: [url]hello" in words(hud) and not line.visible, words(hud))
	expect(map.own_body().feet != feet, "the keys move again")
	expect(map.apply_request(me, PackedByteArray([1, 2])) == ERR_INVALID_DATA, "junk is refused")
