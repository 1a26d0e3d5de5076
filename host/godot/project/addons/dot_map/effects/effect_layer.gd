extends Node3D
## Makes a scene for each effect that a map raises. `DotMapWorld` adds this to every map that it
## loads.
##
## The scene is the one in the map's `effect_scenes`, or else the one in this folder that is named
## after the kind. If its root has a method `play(map, effect)`, that is called once it is in the
## tree.

const Effects := preload("../effects.gd")
const FOLDER: String = "res://addons/dot_map/effects"
## The seconds after which each kind that ends by itself is freed. It stays where it was raised.
const LIFETIMES: Dictionary[String, float] = {
	Effects.SPARK: 1.0,
	Effects.TESLA_SPARK: 0.4,
	Effects.STRIKE: 0.3,
	Effects.EXPLOSION: 2.0,
	Effects.SHOCKWAVE: 1.0,
	Effects.GIBS: 2.5,
	Effects.SHATTER: 2.5,
	Effects.ATTACK: 0.1,
	Effects.TRACER: 0.15,
	Effects.HIT_MARK: 12.0,
	Effects.HIT_CONFIRMED: 1.0,
}
## For a plugin's own kind that is raised at a place.
const USUAL_LIFETIME: float = 5.0
## These belong to the whole picture: the newest of a kind shows, until the round ends.
const SCREEN_KINDS: Array[String] = [Effects.FADE, Effects.OVERLAY, Effects.TONEMAP]
## How many that end by themselves may be there at once.
const MOST_PASSING: int = 256

var map: DotMapWorld

## Those that last until they are switched off, by entity and kind. A node may have been freed with
## its entity.
var _lasting: Dictionary[int, Dictionary] = {}
var _on_screen: Dictionary[String, Node] = {}
## Those that end by themselves, oldest first, each with the map's time at which it does.
var _passing: Dictionary[Node, float] = {}
var _own_scenes: Dictionary[String, PackedScene] = {}


func _enter_tree() -> void:
	map.effect_raised.connect(_take)
	map.round_started.connect(_clear_screen)
	map.entity_removed.connect(_forget)


func _exit_tree() -> void:
	map.effect_raised.disconnect(_take)
	map.round_started.disconnect(_clear_screen)
	map.entity_removed.disconnect(_forget)


func _process(_delta: float) -> void:
	var now: float = map.get_seconds()
	for node: Node in _passing.keys():
		if now >= _passing[node]:
			_end(node)


func _take(effect: Dictionary) -> void:
	if not map.draws_effects or map.on_effect.is_valid():
		return
	var kind: String = effect.kind
	var scene: PackedScene = _scene_for(kind)
	if scene == null:
		return
	if kind in SCREEN_KINDS:
		_show_on_screen(scene, effect)
	elif effect.passing or kind in LIFETIMES:
		_show_passing(scene, effect)
	else:
		_show_lasting(scene, effect)


func _show_on_screen(scene: PackedScene, effect: Dictionary) -> void:
	var kind: String = effect.kind
	if kind in _on_screen:
		_remove(_on_screen[kind])
		_on_screen.erase(kind)
	if effect.on:
		_on_screen[kind] = _start(scene, self, effect)


## The scene lies in a holder, so that it may free itself sooner.
func _show_passing(scene: PackedScene, effect: Dictionary) -> void:
	var end: float = effect.since + LIFETIMES.get(effect.kind, USUAL_LIFETIME)
	if not effect.on or end <= map.get_seconds():
		return
	if _passing.size() >= MOST_PASSING:
		var oldest: Node = _passing.keys()[0]
		_end(oldest)
	var holder: Node3D = Node3D.new()
	add_child(holder)
	holder.global_position = effect.position
	_passing[holder] = end
	_start(scene, holder, effect)


func _show_lasting(scene: PackedScene, effect: Dictionary) -> void:
	var entity: int = effect.entity
	var parent: Node3D = map.node_of(entity)
	if parent == null:
		return
	var own: Dictionary = _lasting.get_or_add(entity, {})
	_remove(own.get(effect.kind))
	if effect.on:
		own[effect.kind] = _start(scene, parent, effect)


func _start(scene: PackedScene, parent: Node, effect: Dictionary) -> Node:
	var node: Node = scene.instantiate()
	parent.add_child(node)
	if node.has_method(&"play"):
		node.call(&"play", map, effect)
	return node


func _scene_for(kind: String) -> PackedScene:
	if kind in map.effect_scenes:
		return map.effect_scenes[kind]
	if kind not in _own_scenes:
		var path: String = FOLDER.path_join(kind + ".tscn")
		var is_there: bool = kind.is_valid_ascii_identifier() and ResourceLoader.exists(path)
		_own_scenes[kind] = load(path) if is_there else null
	return _own_scenes[kind]


func _end(holder: Node) -> void:
	_passing.erase(holder)
	holder.queue_free()


## It leaves the tree at once, so that it has undone its work before its successor starts.
func _remove(former: Variant) -> void:
	if is_instance_valid(former):
		var node: Node = former
		node.get_parent().remove_child(node)
		node.queue_free()


func _clear_screen() -> void:
	for kind: String in _on_screen:
		_remove(_on_screen[kind])
	_on_screen.clear()


func _forget(entity: int) -> void:
	_lasting.erase(entity)
