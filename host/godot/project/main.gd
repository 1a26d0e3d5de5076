extends Node
## The example game. It starts what the command line asks for, or else shows the menu.

const Catalog := preload("catalog.gd")
const Menu := preload("menu.gd")
const Options := preload("options.gd")
const Session := preload("session.gd")
## A server draws nothing, and needs only a frame or two for each tick.
const SERVER_FRAMES: int = 133

var _options: Options = Options.new()
var _catalog: Catalog = Catalog.new()

@onready var session: Session = $Session
@onready var _menu: Menu = $Menu


func _ready() -> void:
	var fault: String = _options.read(OS.get_cmdline_user_args())
	if fault:
		printerr(fault)
		get_tree().quit(2)
		return
	_catalog.add_folder(_options.maps)
	session.catalog = _catalog
	session.began.connect(_menu.close)
	session.ended.connect(_on_ended)
	_menu.prepare(_options, _catalog.paths.keys())
	_menu.chosen.connect(_start)
	_menu.left.connect(session.end.bind(""))
	if _options.role != Options.Role.NONE:
		_start()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel") and session.map:
		_menu.visible = not _menu.visible


func _start() -> void:
	if _options.target.ends_with(Catalog.SUFFIX):
		_options.target = _catalog.add_manifest(_options.target)
	if DisplayServer.get_name() == "headless":
		Engine.max_fps = SERVER_FRAMES
	# Loading holds the window still, so the notice is drawn first.
	_menu.open("Joining..." if _options.role == Options.Role.CLIENT else "Loading...")
	await get_tree().process_frame
	await get_tree().process_frame
	session.start(_options)


func _on_ended(why: String) -> void:
	_menu.open(why)
	if why:
		printerr(why)
	if DisplayServer.get_name() == "headless":
		get_tree().quit(1 if why else 0)
