extends PanelContainer
## The game's scoreboards, or else the players' names, while the key is down or the game has opened
## one.

const Reading := preload("reading.gd")

var _shown: Array[Dictionary] = []

@onready var _boards: Container = $Boards


func show_reading(reading: Reading) -> void:
	var boards: Array[Dictionary] = reading.items("scoreboard")
	if not Input.is_action_pressed(&"scores"):
		boards = boards.filter(func(board: Dictionary) -> bool: return board.open)
	elif boards.is_empty():
		boards = [_everyone(reading.map)]
	visible = not boards.is_empty()
	if boards == _shown:
		return
	_shown = boards
	for former: Control in _boards.get_children():
		former.hide()
		former.queue_free()
	for board: Dictionary in boards:
		_add_board(board)


func _everyone(map: DotMapWorld) -> Dictionary:
	var rows: Array[Dictionary] = []
	for id: int in map.figures():
		var player: String = map.state_of(id).get("player_name", "")
		if player:
			rows.append({"cells": PackedStringArray([player]), "color": Color.WHITE})
	return {"title": "Players", "columns": PackedStringArray([""]), "rows": rows}


func _add_board(board: Dictionary) -> void:
	_add_label(_boards, str(board.title), &"")
	var columns: PackedStringArray = board.columns
	var table: GridContainer = GridContainer.new()
	table.columns = maxi(columns.size(), 1)
	_boards.add_child(table)
	for heading: String in columns:
		_add_label(table, heading, &"Caption")
	for row: Dictionary in board.rows:
		var cells: PackedStringArray = row.cells
		for at: int in table.columns:
			var label: Label = _add_label(table, cells[at] if at < cells.size() else "", &"")
			label.self_modulate = row.color if at == 0 else Color.WHITE


func _add_label(parent: Container, text: String, variation: StringName) -> Label:
	var label: Label = Label.new()
	label.text = text
	label.theme_type_variation = variation
	parent.add_child(label)
	return label
