extends CanvasLayer
## Where a person picks a map and bots, and plays alone, hosts or joins.

## The options now say what they want.
signal chosen
signal left

const Options := preload("options.gd")

var _options: Options

@onready var _maps: ItemList = %Maps
@onready var _player_name: LineEdit = %PlayerName
@onready var _bots: SpinBox = %Bots
@onready var _address: LineEdit = %Address
@onready var _port: SpinBox = %Port
@onready var _notice: Label = %Notice
@onready var _leave: Button = %Leave
@onready var _buttons: Dictionary[Options.Role, Button] = {
	Options.Role.ALONE: %Alone,
	Options.Role.HOST: %Host,
	Options.Role.CLIENT: %Join,
}


func prepare(options: Options, map_names: Array[String]) -> void:
	_options = options
	_player_name.text = options.player_name
	_port.value = options.port
	for map_name: String in map_names:
		_maps.add_item(map_name)
	for role: Options.Role in _buttons:
		_buttons[role].pressed.connect(_choose.bind(role))
		_buttons[role].disabled = map_names.is_empty()
	_leave.pressed.connect(left.emit)
	if map_names:
		_maps.select(0)
	open("" if map_names else "There are no maps in %s." % options.maps)


func open(notice: String) -> void:
	_notice.text = notice
	_leave.hide()
	show()


## For as long as a game runs.
func close() -> void:
	_notice.text = ""
	_leave.show()
	hide()


func _choose(role: Options.Role) -> void:
	_options.role = role
	_options.player_name = _player_name.text
	_options.bots = int(_bots.value)
	_options.port = int(_port.value)
	var map_name: String = _maps.get_item_text(_maps.get_selected_items()[0])
	_options.target = _address.text.strip_edges() if role == Options.Role.CLIENT else map_name
	chosen.emit()
