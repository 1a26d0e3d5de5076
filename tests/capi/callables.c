// The four callables, what they may call, and what other threads may meanwhile.

#include "check.h"

#include <pthread.h>

typedef struct heard {
    dotbsp_world *world;
    // The callables answer this.
    uint32_t is_handled;
    int hurts;
    dotbsp_motion motion;
    char effects[4096];
    char events[4096];
} heard;

static dotbsp_world *other_world;
static dotbsp_peer *peer;

static void on_thread(void *(*work)(void *), dotbsp_world *world) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, work, world) == 0 && pthread_join(thread, NULL) == 0);
}

static void *find_world_busy(void *world) {
    static uint8_t packet[ROOM];
    dotbsp_clock clock = {.size = sizeof clock};
    size_t count;
    CHECK(!*dotbsp_last_error());
    FAILS(dotbsp_world_clock(world, &clock), DOTBSP_ERROR_BUSY, "has not returned");
    FAILS(dotbsp_world_free(world), DOTBSP_ERROR_BUSY, "has not returned");
    FAILS(dotbsp_peer_free(peer), DOTBSP_ERROR_BUSY, "has not returned");
    OK(dotbsp_peer_take_packet(peer, packet, sizeof packet, &count));
    CHECK(count > 0);
    return NULL;
}

static void *advance(void *world) {
    OK(dotbsp_world_advance(world, 1));
    return NULL;
}

static void check_what_a_callable_may_do(dotbsp_world *world) {
    uint8_t byte = 0;
    size_t count;
    FAILS(dotbsp_world_advance(world, 1), DOTBSP_ERROR_BUSY, "a callable cannot");
    FAILS(dotbsp_world_save(world, NULL, 0, &count), DOTBSP_ERROR_BUSY, "a callable cannot");
    FAILS(dotbsp_world_restore(world, &byte, 1), DOTBSP_ERROR_BUSY, "a callable cannot");
    FAILS(dotbsp_world_free(world), DOTBSP_ERROR_BUSY, "a callable cannot");
    on_thread(find_world_busy, world);
    OK(dotbsp_world_advance(other_world, 1));

    dotbsp_peer *passing;
    OK(dotbsp_world_add_peer(world, 0, &passing));
    OK(dotbsp_peer_free(passing));
}

// When it handles damage, it triples it.
static uint32_t on_damage(void *user_data, dotbsp_world *world, const dotbsp_damage *damage) {
    heard *heard = user_data;
    CHECK(damage->size == sizeof *damage && damage->attacker == named(world, "lava"));
    CHECK(damage->kind == 8 && damage->amount == 10);
    if (heard->hurts++ == 0) {
        check_what_a_callable_may_do(world);
    }
    if (heard->is_handled) {
        dotbsp_damage tripled = *damage;
        tripled.amount *= 3;
        OK(dotbsp_world_apply_damage(world, &tripled));
    }
    return heard->is_handled;
}

static uint32_t on_move_body(void *user_data, dotbsp_world *world, const dotbsp_motion *motion) {
    heard *heard = user_data;
    CHECK(world == heard->world);
    if (motion->kind == DOTBSP_MOTION_TELEPORT_AND_TURN) {
        heard->motion = *motion;
    }
    return heard->is_handled;
}

static void on_effect(void *user_data, dotbsp_world *world, const dotbsp_effect *effect) {
    heard *heard = user_data;
    size_t used = strlen(heard->effects);
    CHECK(effect->origin.x == state_of(world, effect->entity).pose.origin.x);
    heard->world = world;
    snprintf(heard->effects + used, sizeof heard->effects - used, "%s %u at %.0f %s\n",
             effect->kind, effect->is_on, effect->origin.x, effect->data);
}

static uint32_t on_event(void *user_data, dotbsp_world *world, const dotbsp_event *event) {
    heard *heard = user_data;
    size_t used = strlen(heard->events);
    snprintf(heard->events + used, sizeof heard->events - used, "%s %s\n", event->kind,
             event->data);
    if (strcmp(event->kind, "died") == 0) {
        OK(dotbsp_world_respawn(world, event->player, NULL));
    }
    return heard->is_handled;
}

static void visit(dotbsp_world *world, dotbsp_entity player, float x) {
    put(world, player, x);
    OK(dotbsp_world_advance(world, 2));
}

int main(int argc, char **argv) {
    static heard heard;
    dotbsp_options options = {
        .size = sizeof options,
        .user_data = &heard,
        .damage = on_damage,
        .move_body = on_move_body,
        .effect = on_effect,
        .event = on_event,
    };
    dotbsp_world *world;
    CHECK(argc == 3);
    OK(dotbsp_world_load(argv[1], NULL, &other_world));
    OK(dotbsp_world_load(argv[1], &options, &world));
    // The sprite is switched on while the map loads.
    CHECK(heard.world == world);
    HAS(heard.effects, "sprite 1 at 70 {");
    dotbsp_entity player = add_player(world, DOTBSP_CONTROL_COMMANDED);
    OK(dotbsp_world_add_peer(world, player, &peer));

    // They return 0, so the usual thing is done.
    visit(world, player, 530);
    CHECK(heard.hurts == 1 && body_of(world, player).health == 90);
    CHECK(clock_of(other_world).tick == 1);
    visit(world, player, 1030);
    CHECK(heard.motion.body == player && heard.motion.vector.y == 500);
    CHECK(fabsf(heard.motion.angles.y - 90) < 0.01f && body_of(world, player).origin.y == 500);
    OK(dotbsp_world_send_input(world, "console", "Command", "say \"hi\" \xc3\xa9", 0));
    OK(dotbsp_world_send_input(world, "console", "Command", "sv_gravity 100", 0));
    OK(dotbsp_world_send_input(world, "lamp", "HideSprite", NULL, 0));
    on_thread(advance, world);
    HAS(heard.events, "chat {");
    HAS(heard.events, "\xc3\xa9\"");
    HAS(heard.effects, "sprite 0 at 70");
    HAS(describe(world, 0), "\"gravity\":100.0");

    // They outlast a restore, and now take the usual thing's place.
    static uint8_t saved[ROOM];
    size_t count;
    OK(dotbsp_world_advance(world, 70));
    OK(dotbsp_world_save(world, saved, sizeof saved, &count));
    OK(dotbsp_world_restore(world, saved, count));
    heard.is_handled = 1;
    visit(world, player, 530);
    CHECK(heard.hurts == 2 && body_of(world, player).health == 60);
    visit(world, player, 1030);
    CHECK(body_of(world, player).origin.y == 0);
    OK(dotbsp_world_send_input(world, "console", "Command", "sv_gravity 200", 0));
    visit(world, player, 0);
    HAS(heard.events, "200");
    HAS(describe(world, 0), "\"gravity\":100.0");

    // What one callable sets off reaches another, which calls back in its turn.
    OK(dotbsp_world_advance(world, 70));
    OK(dotbsp_world_set_health(world, player, 5, 100));
    visit(world, player, 530);
    HAS(heard.events, "died {");
    dotbsp_body body = body_of(world, player);
    CHECK(body.is_alive && body.health == 100 && body.origin.x == 0);

    OK(dotbsp_peer_free(peer));
    OK(dotbsp_world_free(other_world));
    OK(dotbsp_world_free(world));
    return 0;
}
