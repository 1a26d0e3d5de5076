// The header in C++: a class owns the world, and a lambda is its callable.

#include <dotbsp.h>

#include <iostream>
#include <memory>
#include <string>

int main(int, char **argv) {
    std::string heard;
    dotbsp_options options{};
    options.size = sizeof options;
    options.user_data = &heard;
    options.event = [](void *user_data, dotbsp_world *, const dotbsp_event *event) -> uint32_t {
        *static_cast<std::string *>(user_data) += event->data;
        return 0;
    };
    dotbsp_world *loaded = nullptr;
    if (dotbsp_world_load(argv[1], &options, &loaded) != DOTBSP_OK) {
        std::cerr << dotbsp_last_error() << '\n';
        return 1;
    }
    std::unique_ptr<dotbsp_world, decltype(&dotbsp_world_free)> world(loaded, dotbsp_world_free);
    dotbsp_world_send_input(world.get(), "console", "Command", "say hello", 0);
    dotbsp_world_advance(world.get(), 1);
    std::cout << heard << '\n';
}
