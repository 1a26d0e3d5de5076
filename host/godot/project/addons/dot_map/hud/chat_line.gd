extends LineEdit
## Where the player types a line of chat.

const Ancestry := preload("../ancestry.gd")

@onready var _map: DotMapWorld = Ancestry.map_of(self)


func _ready() -> void:
	text_submitted.connect(_say)
	editing_toggled.connect(_on_editing_toggled)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"chat") and not visible:
		show()
		grab_focus()
		get_viewport().set_input_as_handled()


func _say(line: String) -> void:
	if line.strip_edges():
		_map.say(line)
	_close()


func _on_editing_toggled(is_on: bool) -> void:
	if not is_on:
		_close.call_deferred()


func _close() -> void:
	clear()
	hide()
