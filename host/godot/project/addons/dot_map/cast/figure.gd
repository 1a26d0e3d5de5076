extends Node3D
## What is drawn for one player or character: a person and their weapon, or the prop that they wear,
## and their name tag.

const Paint := preload("paint.gd")
const Stance := preload("stance.gd")
## A model faces along +X, and a figure along -Z.
const MODEL_TURN: Basis = Basis(Vector3.UP, PI / 2.0)

var map: DotMapWorld
var id: int
## Adds a character to the node that it is given, and returns that character.
var add_character: Callable
## In the map's time.
var attacked_at: float = -INF

var _stance: Stance = Stance.new()
var _character: Node3D
var _weapon: DotMapModel
var _weapon_path: String
var _prop: DotMapModel
## The model, colour and skin that the prop was made with.
var _prop_look: Array = []

@onready var _tag: Label3D = $NameTag


## `standing_height` is that of the map's players.
func update(state: Dictionary, standing_height: float, delta: float) -> void:
	var appearance: Dictionary = state.get("appearance", {})
	var placed: Transform3D = map.shown_transform(id)
	var velocity: Vector3 = (placed.origin - global_position) / maxf(delta, 0.001) / standing_height
	_stance.velocity = _stance.velocity.lerp(velocity.limit_length(8.0), 1.0 - exp(-12.0 * delta))
	global_transform = placed
	visible = state.visible and appearance.get("kind") != "unseen" and not _is_looked_out_of(state)

	var is_prop: bool = appearance.get("kind") == "prop"
	_wear(appearance if is_prop else {})
	var weapon: Dictionary = {} if is_prop else state.get("weapon", {})
	_hold(str(weapon.get("model", "")))
	if _character:
		_character.visible = not is_prop
	if visible and not is_prop:
		_pose(state, standing_height, delta)
	_tag.text = "" if id == map.get_viewer() else state.get("player_name", "")
	_tag.position.y = state.get("height", standing_height) + 0.2


func _is_looked_out_of(state: Dictionary) -> bool:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera == null or "width" not in state:
		return false
	var width: float = state.width
	var offset: Vector3 = camera.global_position - global_position
	var is_within: bool = Vector2(offset.x, offset.z).length() < width / 2.0
	return is_within and offset.y > 0.0 and offset.y < state.height + width / 2.0


func _pose(state: Dictionary, standing_height: float, delta: float) -> void:
	var appearance: Dictionary = state.get("appearance", {})
	var height: float = state.get("height", standing_height)
	_stance.color = Stance.color_of(state)
	_stance.light = map.light_at(global_position + Vector3.UP * height / 2.0)
	_stance.posture = appearance.get("posture", "upright")
	_stance.height = standing_height
	var crouch: float = clampf(2.0 - 2.0 * height / standing_height, 0.0, 1.0)
	_stance.crouch = move_toward(_stance.crouch, crouch, 6.0 * delta)
	_stance.pitch = state.get("pitch", 0.0)
	_stance.is_armed = _weapon != null
	_stance.recoil = Stance.recoil_after(map.get_seconds() - attacked_at)
	if _character == null:
		_character = add_character.call(self)
	_character.call(&"pose", _stance, delta)
	if _weapon:
		_weapon.global_position = _character.call(&"hand_position")
		_weapon.basis = Basis(Vector3.RIGHT, _stance.pitch + 0.4 * _stance.recoil) * MODEL_TURN


func _hold(path: String) -> void:
	if path == _weapon_path:
		return
	_weapon_path = path
	if _weapon:
		_weapon.queue_free()
	_weapon = map.make_model(path)
	if _weapon:
		_weapon.least_light = Paint.DIMMEST
		add_child(_weapon)


## Empty takes it off.
func _wear(prop: Dictionary) -> void:
	var path: String = prop.get("model", "")
	var color: Color = prop.get("color", Color.WHITE)
	var skin: int = prop.get("skin", 0)
	if _prop_look != [path, color, skin]:
		_prop_look = [path, color, skin]
		if _prop:
			_prop.queue_free()
		_prop = map.make_model(path, color, skin)
		if _prop:
			add_child(_prop)
	if _prop:
		# A prop that is held still keeps its own facing.
		var facing: Basis = global_basis if prop.basis == null else prop.basis
		var size: Vector3 = prop.scale
		var offset: Vector3 = prop.offset
		var turned: Transform3D = Transform3D(facing * MODEL_TURN, global_position)
		_prop.global_transform = turned.translated_local(offset).scaled_local(size)
