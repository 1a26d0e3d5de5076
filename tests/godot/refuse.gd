extends "check.gd"
## Loads each file that is named over a good map, prints why it was refused, and runs what is there.


func run():
	var map = add_map("res://out/default/m/m.manifest.json")
	for path in arguments:
		var error = map.load_manifest(path)
		print("%s: %s" % [error_string(error), map.get_error_message()])
		map.advance(5)
		expect(map.find("door"), "a map is there")
