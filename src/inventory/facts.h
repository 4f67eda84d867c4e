/* The facts that the knowledge reads from a framework's files, such as its version and its CUDA. */
#pragma once

#include "inventory/consumer.h"

/* The first source of a fact wins, though a later one may add the minor to a bare major. */
void consumer_read_fact(struct inventory *inventory, struct consumer *consumer,
                        const struct fact *fact);
