class_name DotMapPlayer
extends Node3D
## The person at this machine: hands their keys and mouse to the map, which moves their body.
## Put its scene below a `DotMapWorld`, and call that one's `play_here` or `play_through`.

const Actions := preload("actions.gd")
const Ancestry := preload("../ancestry.gd")
const Eyes := preload("eyes.gd")
const ATTACKS: int = DotMapWorld.BUTTON_ATTACK | DotMapWorld.BUTTON_ATTACK2

## In radians for each pixel.
@export var mouse_turn: float = 0.0022

## The click that takes the mouse is no attack.
var _is_taking_mouse: bool = false

@onready var _map: DotMapWorld = Ancestry.map_of(self)
@onready var _eyes: Eyes = $Eyes


func _ready() -> void:
	Actions.add_missing()


func _exit_tree() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _process(_delta: float) -> void:
	if Actions.is_typing(self):
		_map.hold(0, Vector2.ZERO)
		return
	var buttons: int = Actions.buttons()
	_is_taking_mouse = _is_taking_mouse and buttons & ATTACKS != 0
	_map.hold(buttons & ~ATTACKS if _is_taking_mouse else buttons, Actions.steering())


func _unhandled_input(event: InputEvent) -> void:
	var has_mouse: bool = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion and has_mouse:
		_eyes.turn(motion.screen_relative * mouse_turn)
	elif event is InputEventMouseButton and event.is_pressed() and not has_mouse:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		_is_taking_mouse = true
	elif event.is_action_pressed(&"ui_cancel") and has_mouse:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		get_viewport().set_input_as_handled()
	elif event.is_action_pressed(&"next_weapon"):
		_take_next_weapon(1)
	elif event.is_action_pressed(&"previous_weapon"):
		_take_next_weapon(-1)
	elif Actions.digit(event) > 0:
		_map.take_weapon(Actions.digit(event) - 1)
	elif event.is_action_pressed(&"respawn") and not (event.is_action(&"reload") and _can_reload()):
		_map.ask_to_respawn()


func _take_next_weapon(step: int) -> void:
	var own: Dictionary = _map.own_state()
	var weapons: Array = own.get("weapons", [])
	if weapons:
		var held: int = own.held
		_map.take_weapon(posmod(held + step, weapons.size()))


func _can_reload() -> bool:
	var own: Dictionary = _map.own_state()
	if not _map.state_of(_map.get_viewer()).get("alive", false) or not own.weapons:
		return false
	var weapon: Dictionary = own.weapons[own.held]
	return weapon.loaded != null
