class_name DotMapCast
extends Node3D
## Draws the players and characters of a map as the viewer may see them. Put it below a
## `DotMapWorld`.

const Ancestry := preload("../ancestry.gd")
const Effects := preload("../effects.gd")
const Figure := preload("figure.gd")
const PackCharacter := preload("pack_character.gd")

## It holds a character or a worn prop, and the name tag.
@export var figure_scene: PackedScene
## For a map whose art pack has no character.
@export var character_scene: PackedScene
@export var uses_pack_character: bool = true

var _figures: Dictionary[int, Figure] = {}
var _pack_scenes: Dictionary[String, PackedScene] = {}
var _standing_height: float = 0.0

@onready var _map: DotMapWorld = Ancestry.map_of(self)


func _ready() -> void:
	_map.effect_raised.connect(_on_effect)
	_map.round_started.connect(_start_anew)


func _process(delta: float) -> void:
	var ids: PackedInt64Array = _map.figures()
	for id: int in _figures.keys():
		if id not in ids:
			_figures[id].queue_free()
			_figures.erase(id)
	if _standing_height == 0.0 and ids:
		var profile: Dictionary = _map.movement()
		_standing_height = max(profile.height, profile.eye_height * 1.125)
	for id: int in ids:
		if id not in _figures:
			_figures[id] = _add_figure(id)
		_figures[id].update(_map.state_of(id), _standing_height, delta)


## Null for an entity that has none.
func figure_of(id: int) -> Node3D:
	return _figures.get(id)


func _add_figure(id: int) -> Figure:
	var figure: Figure = figure_scene.instantiate()
	figure.map = _map
	figure.id = id
	figure.add_character = _add_character
	add_child(figure)
	figure.global_transform = _map.shown_transform(id)
	return figure


func _add_character(figure: Node3D) -> Node3D:
	var of_pack: Dictionary = _map.pack_character() if uses_pack_character else {}
	if of_pack and of_pack.file not in _pack_scenes:
		_pack_scenes[of_pack.file] = PackCharacter.read(of_pack)
	if of_pack and _pack_scenes[of_pack.file]:
		var animated: PackCharacter = PackCharacter.new()
		figure.add_child(animated)
		animated.build(_pack_scenes[of_pack.file], of_pack)
		return animated
	var character: Node3D = character_scene.instantiate()
	figure.add_child(character)
	return character


## The round may be another map's, with other models.
func _start_anew() -> void:
	_standing_height = 0.0
	for figure: Figure in _figures.values():
		figure.queue_free()
	_figures.clear()


func _on_effect(effect: Dictionary) -> void:
	if effect.kind == Effects.ATTACK and effect.entity in _figures:
		_figures[effect.entity].attacked_at = effect.since
