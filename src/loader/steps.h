/* Plays the load steps of the knowledge into an image. */
#pragma once

#include "loader/image.h"

struct player {
    struct image *image;
    struct inventory *inventory;
    struct consumer *consumer; /* whose steps are played: the host's come first */
    bool borrowed;
};

void play_steps(struct player *player, const struct list *steps);
/* The steps of each library in the image, and of each that those bring in. */
void play_library_steps(struct player *player);
