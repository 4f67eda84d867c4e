/* A real process's load events, played through the loader's model and held against the findings. */
#pragma once

#include "checks/model.h"
#include "observe/load_event.h"

/* One real dlopen. */
struct replayed {
    const struct load_event *event;
    struct request *request;
    bool failed; /* and so it is undone */
};
DECLARE_LIST(replayed_list, struct replayed);

/* The sound ELF file that the event loaded, or NULL. */
struct file *event_file(struct tree *tree, const struct load_event *event);
bool events_have_file(struct tree *tree, const struct load_event_list *events,
                      const struct file *file);

/* Makes the loader choose these files, whatever a search would find now. */
void replay_pin(struct loader_system *system, const struct load_event_list *events);
/* Starts the consumer's program with the files that the first events name. */
struct process *replay_start(struct loader_system *system, struct consumer *consumer,
                             const struct load_event_list *events);
/* Makes a dlopen, of which `like` is the pattern, for each event that the process does not already
 * account for. */
struct replayed_list replay_events(struct process *process, const struct load_event_list *events,
                                   const struct request *like);
/* The real loader succeeded, so whatever the model holds against the request is void. */
void replay_accept(struct request *request);

/* Whether the events show the very loads that the finding rests on. */
bool replay_confirms(struct tree *tree, const struct load_event_list *events,
                     const struct finding *finding);
