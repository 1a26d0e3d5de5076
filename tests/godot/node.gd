extends "check.gd"
## The node's answers, and callables that call back, on a small room in a node that has been moved.

const Events = preload("res://addons/dot_map/events.gd")
const MANIFEST = "res://out/default/m/m.manifest.json"
const UNIT = 0.01905

var map
var calls = []


func on_damage(hit):
	calls.append(["damage", hit.amount, map.node_of(hit.victim).name])
	map.apply_damage(hit.victim, 7)
	map.damage(map.find("glass")[0], 100)
	map.fire("lamp", "Color", "0 0 255")
	map.advance(50)
	expect(map.load_manifest(MANIFEST) == ERR_BUSY, "no load from inside a callable")


func run():
	map = add_map(MANIFEST, {"position": Vector3(10, 0, 0)})
	var ladder = AABB(Vector3(10 - 200 * UNIT, 0, -16 * UNIT), Vector3(2, 128, 32) * UNIT)
	expect(map.ladder_boxes()[0].is_equal_approx(ladder), map.ladder_boxes())
	expect(is_equal_approx(map.water_boxes()[0].size.y, 40 * UNIT), map.water_boxes())
	var spawn = map.roles()[0].transform
	expect(spawn.origin.is_equal_approx(Vector3(10, UNIT, 0)), spawn)
	expect((-spawn.basis.z).is_equal_approx(Vector3.RIGHT), "a spawn faces along its -Z")
	expect(get_nodes_in_group("dot_map_spawn")[0].global_transform.is_equal_approx(spawn), "marker")
	await ticks(2)
	var through_clip = [Vector3(0, 0, 20), Vector3(0, 220, 20)]
	expect(struck(map, through_clip[0], through_clip[1], 1), "a clip stops players")
	expect(not struck(map, through_clip[0], through_clip[1], 2), "and no shot")
	var door = struck(map, Vector3(0, 0, 20), Vector3(120, 0, 20))
	expect(map.entity_of(door) == map.find("door")[0], "a collider knows its entity")
	expect(door.get_meta("footstep") == "metal" and door is AnimatableBody3D, door)

	# A capsule around its origin, as most games have it.
	var body = CharacterBody3D.new()
	body.name = "Ann"
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = CapsuleShape3D.new()
	root.add_child(body)
	var player = map.add_body(body, 3, "ann")
	map.respawn(player, spawn)
	expect(body.global_position.is_equal_approx(spawn.origin + Vector3.UP), body.global_position)
	expect(map.state_of(player).team == 3 and map.find("ann")[0] == player, "team and name")

	map.on_damage = on_damage
	map.on_event = func(event): calls.append([event.kind, event.data.get(Events.TEXT_TEXT)])
	map.on_move_body = func(motion): calls.append([motion.kind, motion.velocity / UNIT])
	map.on_effect = func(effect): calls.append([effect.kind])
	map.damage(player, 30)
	map.fire("note", "Display", "", player)
	map.fire("ann", "AddOutput", "basevelocity 0 0 100")
	map.fire("door", "Open")
	map.fire("door", "Dance")
	map.advance(2)
	for made in [["damage", 30.0, &"Ann"], [Events.TEXT, "[b]hello"], ["shatter"]]:
		expect(made in calls, [made, calls])
	var impulse = calls.filter(func(made): return made[0] == "impulse")[0][1]
	expect(impulse.is_equal_approx(Vector3.UP * 100) and body.velocity == Vector3.ZERO, impulse)
	expect(map.get_tick() == 2 and map.state_of(player).health == 93, map.state_of(player))
	expect(state(map, "lamp").color == Color.BLUE, "what a callable fires is delivered")
	expect("dance" in map.unhandled()[0].what.to_lower(), map.unhandled())
	var voices = map.find_children("*", "AudioStreamPlayer3D", true, false)
	var door_node = map.node_of(map.find("door")[0])
	expect(voices.any(func(it): return it.global_position == door_node.global_position), voices)

	body.free()
	map.advance(2)
	expect(map.state_of(player).is_empty(), "a freed body leaves")
	map.restart_round()
	expect(state(map, "glass").visible, "a new round")
