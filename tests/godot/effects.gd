extends "check.gd"
## Each kind of effect changes the picture, and is gone again. Arguments: every kind that there is.
## The pictures are kept as `effect_<kind>.png`.

## These are heard, shown by the HUD, or unseen by their nature, or have their tests with the map's
## art.
const ELSEWHERE = [
	"sound",
	"sound_change",
	"soundscape",
	"hit_confirmed",
	"fire_source",
	"light",
	"light_fade",
	"dynamic_light",
	"fog",
	"viewpoint",
]
## What the map's own entities are told, to raise a kind.
const INPUTS = {
	"laser": ["laser", "TurnOn"],
	"fire": ["fire", "StartFire"],
	"gibs": ["shooter", "Shoot"],
	"monitor": ["monitor", "Enable"],
	"animation": ["gate", "SetAnimation"],
	"conveyor": ["belt", "SetSpeed"],
}
const PARAMS = {"animation": "open", "conveyor": "90"}
## The others are raised with these values, at the entity `spot`.
const VALUES = {
	"beam": {"from": Vector3(60, -80, 30), "to": Vector3(60, 80, 90), "noiseamplitude": "6"},
	"strike": {"lasertarget": "end", "colour": Color.GREEN},
	"tracer": {"from": Vector3(-100, 0, 64)},
	"hit_mark": {"normal": Vector3(-1, 0, 0), "is_body": true, "is_fixed": true},
	"shatter": {"material": "glass"},
	"explosion": {"radius": 100.0},
	"shake": {"amplitude": 16.0, "duration": "9"},
	"fade": {"duration": "0.1", "holdtime": "9", "colour": Color(0, 0, 1, 0.5)},
	"overlay": {"material": "maps/win_screen.vmt"},
	"tonemap": {"least_exposure": "2", "bloom": "1"},
}

var map
var camera = Camera3D.new()


func run():
	root.size = Vector2i(480, 270)
	map = add_map("res://out/default/m/m.manifest.json")
	root.add_child(camera)
	camera.position = map.map_to_scene(Vector3(-100, 0, 64))
	camera.rotation.y = -PI / 2
	for kind in arguments:
		if kind not in ELSEWHERE:
			await show(kind)
	await replace()


func show(kind):
	map.restart_round()
	var entity = map.find("spot")[0]
	if kind == "attack":
		entity = map.play_here("Ann")
	var before = await picture(map, 3)
	if kind in INPUTS:
		map.fire(INPUTS[kind][0], INPUTS[kind][1], PARAMS.get(kind, ""))
	else:
		raise(kind, entity, true)
	if kind == "trail":
		map.fire("cart", "Open")
	var is_brief = kind in ["attack", "tracer"]
	var after = await picture(map, 1 if is_brief else 4)
	after.save_png("effect_%s.png" % kind)
	expect(difference(before, after) > ENOUGH, [kind, difference(before, after)])
	if kind == "attack":
		map.remove_player(entity)
	map.advance(1000)
	map.restart_round()
	expect(difference(before, await picture(map, 3)) == 0, [kind, "is gone in the next round"])


## A game's own scene takes the place of the addon's, and a game that sets `on_effect` draws all
## itself.
func replace():
	var marker = Marker3D.new()
	marker.name = "Mine"
	var scene = PackedScene.new()
	scene.pack(marker)
	marker.free()
	map.effect_scenes = {"smoke": scene, "mist": scene, "steam": null}
	var spot = map.node_of(map.find("spot")[0])
	var count = func(kind, is_on):
		raise(kind, map.find("spot")[0], is_on)
		return spot.get_children().map(func(child): return child.get_class())
	expect(count.call("smoke", true) == ["Marker3D"], "its own smoke")
	expect(count.call("smoke", false) == [], "which goes off")
	expect(count.call("steam", true) == [], "no steam")
	expect(count.call("../hud/hud", true) == [], "a kind is no path")
	map.on_effect = func(_effect): pass
	expect(count.call("glow", true) == [], "nothing beside on_effect")
	map.on_effect = Callable()
	expect(count.call("mist", true) == ["Marker3D"], "a plugin's own kind")


func raise(kind, entity, is_on):
	var effect = {"kind": kind, "entity": entity, "on": is_on, "data": VALUES.get(kind, {})}
	effect.merge({"since": map.get_seconds(), "passing": false})
	effect.position = map.node_of(entity).global_position
	map.effect_raised.emit(effect)
