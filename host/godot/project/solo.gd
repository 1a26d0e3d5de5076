extends Node3D
## One player with a controller of the game's own, and the addon's HUD and characters. It plays the
## manifest that is named after `--`, or else the first map.

const Player := preload("res://player.gd")
const Actions := preload("res://addons/dot_map/player/actions.gd")
const Catalog := preload("catalog.gd")

@export_file("*.manifest.json") var manifest: String

var player: Player

@onready var map: DotMapWorld = $Map
@onready var _notice: Label = $Notice


func _ready() -> void:
	Actions.add_missing()
	var catalog: Catalog = Catalog.new()
	catalog.add_folder("res://maps")
	if manifest.is_empty() and catalog.paths:
		manifest = catalog.paths.values()[0]
	for argument: String in OS.get_cmdline_user_args():
		if argument.ends_with(".manifest.json"):
			manifest = argument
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


func _spawn() -> Transform3D:
	var spawns: Array[Transform3D] = map.spawns()
	return spawns[0] if spawns else Transform3D.IDENTITY
