extends Node3D
## The example game. It plays the manifest that is named after `--`, or else a sample course.

const Player: GDScript = preload("res://player.gd")
const Events: GDScript = preload("res://addons/dot_map/events.gd")
const SAMPLE: String = "res://maps/wipeout/foundry_run/foundry_run.manifest.json"
const HELP: String = "WASD move, Space jump, C crouch, E use, click shoot, R respawn, Esc mouse"
const KEYS: Dictionary[StringName, Key] = {
	&"forward": KEY_W,
	&"back": KEY_S,
	&"left": KEY_A,
	&"right": KEY_D,
	&"jump": KEY_SPACE,
	&"crouch": KEY_C,
	&"use": KEY_E,
	&"respawn": KEY_R,
}

@export_file("*.manifest.json") var manifest: String = SAMPLE

var player: Player
var _said: String = ""

@onready var map: DotMapWorld = $Map
@onready var _notice: Label = $Notice


func _ready() -> void:
	_bind_keys()
	for argument: String in OS.get_cmdline_user_args():
		if argument.ends_with(".manifest.json"):
			manifest = argument
	map.on_event = _on_event
	if map.load_manifest(manifest) != OK:
		_notice.text = map.get_error_message()
		printerr(_notice.text)
		set_physics_process(false)
		return
	player = Player.new(map)
	add_child(player)
	player.global_transform = _spawn()
	player.id = map.add_body(player)
	map.set_viewer(player.id)


func _physics_process(delta: float) -> void:
	if Input.is_action_just_pressed(&"respawn"):
		map.respawn(player.id, _spawn())
	player.move(delta)
	map.advance(1)
	var health: int = map.state_of(player.id).health
	_notice.text = "%s\nHealth %d\n%s" % [HELP, health, _said]


## A Label shows a map's text as it is. A RichTextLabel with BBCode would act on it.
func _on_event(event: Dictionary) -> void:
	var data: Dictionary = event.data
	if event.kind == Events.DIED:
		_said = "You died"
	elif data.has(Events.TEXT_TEXT):
		_said = str(data[Events.TEXT_TEXT])


func _spawn() -> Transform3D:
	var spawns: Array[Transform3D] = map.spawns()
	return spawns[0] if spawns else Transform3D.IDENTITY


func _bind_keys() -> void:
	for action: StringName in KEYS:
		if not InputMap.has_action(action):
			var key: InputEventKey = InputEventKey.new()
			key.physical_keycode = KEYS[action]
			InputMap.add_action(action)
			InputMap.action_add_event(action, key)
