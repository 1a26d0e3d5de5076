// A peer with its replica, and a log of what its packets brought.

#include "check.h"

typedef struct client {
    dotbsp_peer *peer;
    dotbsp_replica *replica;
    char changes[ROOM];
} client;

static inline void connect_client(client *client, dotbsp_world *world, dotbsp_entity player) {
    OK(dotbsp_world_add_peer(world, player, &client->peer));
    OK(dotbsp_replica_new(&client->replica));
}

// Delivers the packets that wait, and gives their changes, one after the other.
static inline const char *deliver(client *client) {
    static uint8_t packet[ROOM];
    size_t count, used = 0;
    client->changes[0] = 0;
    for (;;) {
        OK(dotbsp_peer_take_packet(client->peer, packet, sizeof packet, &count));
        if (count == 0) {
            return client->changes;
        }
        OK(dotbsp_replica_apply(client->replica, packet, count));
        OK(dotbsp_replica_changes(client->replica, client->changes + used, ROOM - used, &count));
        used += count - 1;
    }
}

// The text is valid until the next call.
static inline const char *seen_by(const client *client, dotbsp_entity entity) {
    static char json[ROOM];
    size_t count;
    OK(dotbsp_replica_describe(client->replica, entity, json, sizeof json, &count));
    return json;
}

static inline void disconnect_client(const client *client) {
    OK(dotbsp_peer_free(client->peer));
    OK(dotbsp_replica_free(client->replica));
}
