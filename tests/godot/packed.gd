extends "check.gd"
## Loads a map that is only in an exported pack.


func run():
	var path = "res://out/default/m/m.manifest.json"
	expect(not FileAccess.file_exists(path), "the files are gone")
	expect(ProjectSettings.load_resource_pack(arguments[0]), "the pack opens")
	var map = DotMapWorld.new()
	map.manifest = path
	root.add_child(map)
	expect(map.find("door"), "the property loads it")
