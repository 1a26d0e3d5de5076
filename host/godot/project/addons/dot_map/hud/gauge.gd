extends PanelContainer
## A caption and a figure.

@export var urgent_color: Color = Color(1.0, 0.42, 0.35)

@onready var _caption: Label = $Lines/Caption
@onready var _figure: Label = $Lines/Figure


func show_value(caption: String, figure: String, is_urgent: bool) -> void:
	_caption.text = caption
	_figure.text = figure
	_figure.visible = not figure.is_empty()
	_figure.self_modulate = urgent_color if is_urgent else Color.WHITE
