extends "check.gd"
## A client replays a recording's inputs over a line with a round trip of 100 ms. Arguments:
## MANIFEST INPUTS, where the second is JSON with the rate, the start, the end and the commands.

const ONE_WAY_SECONDS = 0.05

var server
var client
var player
## What each tick has sent, oldest first.
var requests = [[]]
var updates = [[]]
var delay
var largest = 0.0


func run():
	var recording = JSON.parse_string(FileAccess.get_file_as_string(arguments[1]))
	delay = roundi(ONE_WAY_SECONDS * recording.rate)
	var properties = {"tick_rate": recording.rate, "source_timing": true, "draws_effects": false}
	server = add_map(arguments[0], properties)
	client = add_map(arguments[0], {"is_authority": false, "draws_effects": false})
	player = server.add_remote_player(func(bytes): updates[-1].append(bytes), "Ann")
	expect(client.play_through(func(bytes): requests[-1].append(bytes)) == OK, "a seat")
	client.corrected.connect(func(by): largest = maxf(largest, client.scene_to_map(by).length()))
	idle(30)
	server.teleport(player, server.map_to_scene(vector(recording.start)))
	idle(30)
	expect(largest > 1.0, "a teleport that only the server knows of is a correction")

	largest = 0.0
	var lead = 0.0
	for command in recording.commands:
		var view = client.own_body().eyes.basis.get_euler()
		var down = deg_to_rad(command.look[0]) + view.x
		var right = angle_difference(deg_to_rad(command.look[1] - 90.0), view.y)
		client.turn(Vector2(right, down))
		client.hold(int(command.buttons), Vector2(command.side, command.forward))
		tick()
		var real = server.scene_to_map(server.state_of(player).transform.origin)
		lead = maxf(lead, minf(feet().distance_to(real), 200.0))
	var miss = feet().distance_to(vector(recording.end))
	print("largest correction %.4f, %.2f from the recording's end" % [largest, miss])
	expect(largest <= 1.0 and miss < 2.0, [largest, miss])
	expect(lead > 20.0, "the client is ahead of the server")


func vector(parts):
	return Vector3(parts[0], parts[1], parts[2])


func feet():
	return client.scene_to_map(client.own_body().feet)


func idle(count):
	for _tick in count:
		tick()


func tick():
	client.advance(1)
	requests.append([])
	if requests.size() > delay + 1:
		for bytes in requests.pop_front():
			expect(server.apply_request(player, bytes) == OK, server.get_error_message())
	server.advance(1)
	updates.append([])
	if updates.size() > delay + 1:
		for bytes in updates.pop_front():
			expect(client.apply_update(bytes) == OK, client.get_error_message())
