extends "check.gd"
## Runs the example game with the arguments that it is given, until a round is over, and prints the
## winner. A server waits for two people. A client walks about with the addon's keys.

## So that a round does not take minutes.
const PACE = 4.0

var winner
var session


func run():
	Engine.time_scale = PACE
	var game = load("res://main.tscn").instantiate()
	root.add_child(game)
	session = game.session
	await session.began
	session.map.event_raised.connect(_on_event)
	if session.map.is_authority:
		await serve()
	else:
		await play()
	print("winner: ", winner)


func serve():
	session.set_process(false)
	while session._players.size() < 2:
		await process_frame
	session.set_process(true)
	while session._players:
		await process_frame


func play():
	var map = session.map
	var hud = map.get_node("Player/Hud")
	var walked = 0.0
	var has_seen_clock = false
	var has_seen_other = false
	Input.action_press("forward")
	while winner == null:
		map.turn(Vector2(0.02, 0.0))
		await process_frame
		walked = maxf(walked, map.own_body().get("velocity", Vector3.ZERO).length())
		has_seen_clock = has_seen_clock or ":" in words(hud.get_node("Root/Panels/Top/Game"))
		has_seen_other = has_seen_other or "Bot" in words(map.get_node("Player/Cast"))
	await process_frame
	await process_frame
	expect(walked > 1.0 and has_seen_clock and has_seen_other, [walked, has_seen_clock])
	print("banner: ", words(hud.get_node("Root/Panels/Top/Title")))
	get_multiplayer().multiplayer_peer.close()


func _on_event(event):
	if event.kind == "round_over" and winner == null:
		winner = event.data.winner
