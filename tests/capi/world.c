// Bodies of both kinds, entities, rounds and saves.

#include "check.h"

static void report(dotbsp_world *world, dotbsp_entity player, float x) {
    dotbsp_report report = {.size = sizeof report, .origin = {x, 0, 0}, .velocity = {7, 0, 0}};
    OK(dotbsp_world_report(world, player, &report));
    OK(dotbsp_world_advance(world, 1));
}

static void reference_body(dotbsp_world *world) {
    dotbsp_join join = {.size = sizeof join, .id = "7", .name = "Zo\xc3\xab"};
    dotbsp_entity player;
    size_t count;
    OK(dotbsp_world_spawns(world, NULL, &join.spawn, 1, &count));
    CHECK(count == 1 && join.spawn.team == 2 && join.spawn.pose.origin.x == -200);
    OK(dotbsp_world_add_player(world, &join, &player));
    HAS(describe(world, player), "\"player_name\":\"Zo\xc3\xab\"");

    dotbsp_command command = {.size = sizeof command, .forward = 1, .has_look = 1, .yaw = 90};
    OK(dotbsp_world_command(world, player, &command));
    OK(dotbsp_world_advance(world, 60));
    dotbsp_body body = body_of(world, player);
    CHECK(body.origin.y > 150 && body.view.y == 90 && body.is_on_ground && body.team == 2);
    CHECK(fabsf(body.velocity.y - body.run_speed) < 1 && body.width == 32 && body.height == 72);
    command.buttons = DOTBSP_BUTTON_CROUCH;
    OK(dotbsp_world_command(world, player, &command));
    OK(dotbsp_world_advance(world, 60));
    CHECK(body_of(world, player).is_crouched && body_of(world, player).height < 72);

    // A finite number, however large, is harmless.
    dotbsp_pose far = {.origin = {3e38f, -3e38f, 3e38f}};
    OK(dotbsp_world_respawn(world, player, &far));
    OK(dotbsp_world_advance(world, 2));
    CHECK(isfinite(body_of(world, player).origin.x) && body_of(world, player).origin.x > 4096);

    dotbsp_entity_state state = {.size = sizeof state};
    OK(dotbsp_world_remove_player(world, player));
    FAILS(dotbsp_world_command(world, player, &command), DOTBSP_ERROR_ENTITY, "no player");
    OK(dotbsp_world_advance(world, 1));
    FAILS(dotbsp_world_entity(world, player, &state), DOTBSP_ERROR_ENTITY, "no entity");
}

static void own_body(dotbsp_world *world) {
    dotbsp_entity player = add_player(world, DOTBSP_CONTROL_REPORTED);
    dotbsp_command command = {.size = sizeof command, .forward = 1, .buttons = DOTBSP_BUTTON_USE};
    OK(dotbsp_world_command(world, player, &command));
    report(world, player, 0);
    OK(dotbsp_world_advance(world, 20));
    CHECK(body_of(world, player).origin.x == 0 && body_of(world, player).velocity.x == 7);
    CHECK(state_of(world, named(world, "door")).pose.origin.z > 40);

    // It has passed through the lava between two reports.
    report(world, player, 700);
    OK(dotbsp_world_advance(world, 1));
    CHECK(body_of(world, player).health == 90);

    dotbsp_box box;
    size_t count;
    OK(dotbsp_world_regions(world, DOTBSP_REGION_WATER, &box, 1, &count));
    CHECK(count == 1 && box.low.x == 2000 && box.high.z == 100);
    OK(dotbsp_world_regions(world, DOTBSP_REGION_LADDER, &box, 1, &count));
    CHECK(count == 1 && box.low.x == 3000);

    uint32_t is_answered = 1;
    OK(dotbsp_world_ask_to_respawn(world, player, &is_answered));
    CHECK(!is_answered);
}

static void spectator(dotbsp_world *world) {
    dotbsp_entity player = add_player(world, DOTBSP_CONTROL_SPECTATOR);
    put(world, player, 530);
    OK(dotbsp_world_advance(world, 70));
    CHECK(body_of(world, player).health == 100);
}

static void entities(dotbsp_world *world) {
    dotbsp_entity crate = named(world, "cra*");
    dotbsp_entity_state state = state_of(world, crate);
    CHECK(state.source > 0 && state.is_visible && !state.is_player && state.pose.rotation.w == 1);
    CHECK(state.solidity == DOTBSP_SOLIDITY_SOLID && state.blend == DOTBSP_BLEND_TRANSLUCENT);
    CHECK(state.colour[0] == 10 && state.colour[3] == 128);
    CHECK(state_of(world, named(world, "lava")).solidity == DOTBSP_SOLIDITY_VOLUME);

    dotbsp_damage damage = {.size = sizeof damage, .victim = crate, .amount = 30};
    OK(dotbsp_world_hurt(world, &damage));
    HAS(describe(world, crate), "{\"class\":\"func_breakable\",\"name\":\"crate\"");
    HAS(describe(world, crate), "\"health\":\"50\"");
    HAS(describe(world, crate), "\"health\":20");
    OK(dotbsp_world_hurt(world, &damage));
    OK(dotbsp_world_send_input(world, "nothing", "Open", NULL, 0));
    OK(dotbsp_world_advance(world, 70));
    FAILS(dotbsp_world_hurt(world, &damage), DOTBSP_ERROR_ENTITY, "no entity");
    HAS(describe(world, 0), "\"what\":\"target nothing\"");

    OK(dotbsp_world_restart_round(world));
    CHECK(clock_of(world).round == 1 && named(world, "crate") != crate);
}

// A world that is restored half-way through a door's move goes on exactly as the first does.
static void saves(dotbsp_world *world, const char *manifest) {
    static uint8_t first[ROOM], second[ROOM];
    size_t first_count, second_count;
    dotbsp_world *copy;
    OK(dotbsp_world_send_input(world, "door", "Open", NULL, 0));
    OK(dotbsp_world_advance(world, 10));
    OK(dotbsp_world_save(world, first, sizeof first, &first_count));
    OK(dotbsp_world_load(manifest, NULL, &copy));
    OK(dotbsp_world_restore(copy, first, first_count));
    CHECK(clock_of(copy).tick == clock_of(world).tick && clock_of(copy).rate == 64);

    OK(dotbsp_world_advance(world, 30));
    OK(dotbsp_world_advance(copy, 30));
    OK(dotbsp_world_save(world, first, sizeof first, &first_count));
    OK(dotbsp_world_save(copy, second, sizeof second, &second_count));
    CHECK(first_count == second_count && memcmp(first, second, first_count) == 0);
    OK(dotbsp_world_free(copy));
}

int main(int argc, char **argv) {
    dotbsp_options options = {.size = sizeof options, .rate = 64};
    dotbsp_world *world;
    CHECK(argc == 3);
    OK(dotbsp_world_load(argv[1], &options, &world));
    reference_body(world);
    own_body(world);
    spectator(world);
    entities(world);
    saves(world, argv[1]);
    OK(dotbsp_world_free(world));
    return 0;
}
