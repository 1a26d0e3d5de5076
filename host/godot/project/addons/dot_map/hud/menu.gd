extends PanelContainer
## The menu that the game offers. The keys 1 to 9 choose, and 0 turns the page.

const Actions := preload("../player/actions.gd")
const Ancestry := preload("../ancestry.gd")
const Reading := preload("reading.gd")
const PAGE_LENGTH: int = 9

var _menu: Dictionary = {}
var _page: int = 0

@onready var _map: DotMapWorld = Ancestry.map_of(self)
@onready var _title: Label = $Lines/Title
@onready var _choices: Container = $Lines/Choices


func show_reading(reading: Reading) -> void:
	var menu: Dictionary = reading.own.get("menu", {})
	visible = not menu.is_empty()
	if menu != _menu:
		if menu.get("key") != _menu.get("key"):
			_page = 0
		_menu = menu
		_fill()


func _input(event: InputEvent) -> void:
	if _menu and Actions.digit(event) >= 0 and not Actions.is_typing(self):
		_press(Actions.digit(event))
		get_viewport().set_input_as_handled()


func _press(digit: int) -> void:
	if digit > 0:
		_map.choose(_page * PAGE_LENGTH + digit - 1)
	else:
		_page += 1
		_fill()


func _fill() -> void:
	for former: Control in _choices.get_children():
		former.hide()
		former.queue_free()
	var choices: PackedStringArray = _menu.get("choices", PackedStringArray())
	if _page * PAGE_LENGTH >= choices.size():
		_page = 0
	_title.text = _menu.get("title", "")
	var shown: PackedStringArray = choices.slice(_page * PAGE_LENGTH).slice(0, PAGE_LENGTH)
	for place: int in shown.size():
		_add_choice(place + 1, shown[place])
	if choices.size() > PAGE_LENGTH:
		_add_choice(0, "More")


func _add_choice(digit: int, text: String) -> void:
	var button: Button = Button.new()
	button.text = "%d  %s" % [digit, text]
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.focus_mode = Control.FOCUS_NONE
	button.flat = true
	button.pressed.connect(_press.bind(digit))
	_choices.add_child(button)
