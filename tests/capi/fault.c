// The plugin panics in its first tick. That is an error, and the world can still be read and freed.

#include "check.h"

int main(int argc, char **argv) {
    CHECK(argc == 3);
    dotbsp_options options = {.size = sizeof options, .plugin_folder = argv[2]};
    dotbsp_world *world;
    OK(dotbsp_world_load(argv[1], &options, &world));
    FAILS(dotbsp_world_advance(world, 10), DOTBSP_ERROR_PLUGIN, "no luck in tick");
    FAILS(dotbsp_world_advance(world, 10), DOTBSP_ERROR_PLUGIN, "specimen");
    CHECK(clock_of(world).tick == 1);
    OK(dotbsp_world_free(world));
    return 0;
}
