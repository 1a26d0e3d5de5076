extends Node3D
## What a player sees of their own hands and weapon. It is built at full size and shrunk towards the
## eyes, so that it looks the same and no wall cuts it.

const Ancestry := preload("../ancestry.gd")
const Effects := preload("../effects.gd")
const Eyes := preload("eyes.gd")
const Paint := preload("../cast/paint.gd")
const Stance := preload("../cast/stance.gd")

var _weapon: Dictionary = {}
var _model: DotMapModel
var _attacked_at: float = -INF
var _lowered: float = 0.0

@onready var _map: DotMapWorld = Ancestry.map_of(self)
@onready var _eyes: Eyes = get_parent()
@onready var _held: Node3D = $Held
@onready var _grip: Node3D = $Held/Grip
@onready var _left_arm: Node3D = $Held/Left
@onready var _paint: Paint = Paint.new(self, "Suit")


func _ready() -> void:
	_map.effect_raised.connect(_on_effect)


func _process(delta: float) -> void:
	var state: Dictionary = _map.state_of(_map.get_viewer())
	var weapon: Dictionary = state.get("weapon", {})
	visible = _eyes.is_first_person and not weapon.is_empty()
	if not visible:
		return
	if weapon != _weapon:
		_take(weapon)
	var recoil: float = Stance.recoil_after(_map.get_seconds() - _attacked_at)
	var kick: Vector3 = Vector3(-0.12, 0.05, -0.22) if weapon.melee else Vector3(0.0, 0.015, 0.06)
	_lowered = move_toward(_lowered, 1.0 if _map.own_state().reloading else 0.0, 6.0 * delta)
	_held.position = kick * recoil
	_held.rotation.x = -0.2 * _lowered
	_paint.show_in(Stance.color_of(state), _map.light_at(_eyes.global_position))


## A weapon with no model is a pair of bare hands.
func _take(weapon: Dictionary) -> void:
	_weapon = weapon
	if _model:
		_model.queue_free()
	var path: String = weapon.model
	_model = _map.make_model(path)
	_left_arm.visible = _model == null
	if _model:
		_model.least_light = Paint.DIMMEST
		_grip.add_child(_model)


func _on_effect(effect: Dictionary) -> void:
	if effect.kind == Effects.ATTACK and effect.entity == _map.get_viewer():
		_attacked_at = effect.since
