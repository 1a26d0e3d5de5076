extends "check.gd"
## An authority and a client, each in a world of its own, over ENet on loopback.

const Effects = preload("res://addons/dot_map/effects.gd")
const MANIFEST = "res://out/default/m/m.manifest.json"


func add_apart(properties):
	var map = add_map(MANIFEST, properties)
	var screen = SubViewport.new()
	screen.own_world_3d = true
	root.add_child(screen)
	map.reparent(screen)
	return map


func run():
	var server = ENetMultiplayerPeer.new()
	server.set_bind_ip("127.0.0.1")
	expect(server.create_server(0) == OK, "a server")
	var line = ENetMultiplayerPeer.new()
	line.create_client("127.0.0.1", server.host.get_local_port())
	var authority = add_apart({})
	var client = add_apart({"is_authority": false})
	var effects = []
	client.on_effect = func(effect): effects.append(effect.kind)
	var sent = []
	var send = func(bytes):
		sent.append(bytes)
		server.put_packet(bytes)
	server.peer_connected.connect(func(_id): authority.add_peer(send), CONNECT_ONE_SHOT)
	var heard = 0
	var watched = ["door", "lamp", "glass"].map(func(name): return authority.find(name)[0])
	for tick in 120:
		if tick == 10:
			expect(struck(client, Vector3(0, 0, 20), Vector3(120, 0, 20)), "a shut door")
			expect(struck(client, Vector3(0, -96, 20), Vector3(120, -96, 20)), "whole glass")
			authority.fire("func_button", "Press")
		if tick == 100:
			authority.fire("toggle", "SetTextureIndex", "3")
		authority.advance(1)
		client.advance(1)
		while heard < sent.size() or heard == 0:
			server.poll()
			line.poll()
			OS.delay_msec(1)
			while line.get_available_packet_count() > 0:
				expect(client.apply(line.get_packet()) == OK, client.get_error_message())
				heard += 1
		await physics_frame
		for id in watched:
			var states = [client.state_of(id), authority.state_of(id)]
			for key in ["transform", "color", "visible", "solid", "frame"]:
				expect(states[0].get(key) == states[1].get(key), [tick, states])

	for map in [authority, client]:
		var door = map.node_of(map.find("door")[0])
		expect(map.scene_to_map(door.global_position).z > 90, "the door's node is up")
		expect(not struck(map, Vector3(0, 0, 20), Vector3(120, 0, 20)), "an open door")
		expect(not struck(map, Vector3(0, -96, 20), Vector3(120, -96, 20)), "no glass")
		var paint = map.node_of(map.find("lamp")[0]).get_child(0).material_override
		var tint = paint.get_shader_parameter("tint")
		expect(tint.x > 0 and tint.y == 0, "a red brush")
		var lamp = map.find("lamp")[0]
		expect(map.state_of(lamp).frame == 3, "a frame in the state")
		expect(map.node_of(lamp).get_meta("dot_map_frame") == 3, "a frame on the node")
	expect(Effects.SHATTER in effects and sent.size() < 12, [effects, sent.size()])
	expect(client.apply(sent[0].slice(0, 40)) == ERR_INVALID_DATA, "a cut packet is refused")
	expect(authority.apply(sent[0]) == ERR_UNCONFIGURED, "an authority takes no packet")
