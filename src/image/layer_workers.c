/* Reads the layers of a directory or a seekable archive side by side, the largest first. */
#include "image/blobs.h"

#include "base/memory.h"
#include "base/workers.h"
#include "tree/beneath.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Each may hold a zstd window, and one large library that is not trimmed yet. */
enum { MOST_READERS = 3, BLOCK = 1 << 20, PROGRESS_NS = 100000000, NS_PER_S = 1000000000 };

struct queue {
    const struct blob_store *store;
    struct blob_list layers;
    atomic_size_t next;
    pthread_mutex_t tree_lock;
};

struct worker {
    struct queue *queue;
    struct arena *arena;
    pthread_t thread;
};

struct range {
    int fd;
    uint64_t offset, end;
    char *block;
};

static ssize_t next_of_range(struct stream *stream, const void **block)
{
    struct range *range = stream->state;
    size_t wanted = (size_t)MIN_OF(range->end - range->offset, (uint64_t)BLOCK);
    ssize_t size = wanted ? pread(range->fd, range->block, wanted, (off_t)range->offset) : 0;
    if (wanted && size <= 0) {
        reader_fail(stream->reader, "cannot be read: %s", strerror(size ? errno : ENODATA));
        return -1;
    }
    range->offset += (uint64_t)size;
    *block = range->block;
    return size;
}

static int open_blob(struct queue *queue, const struct blob *blob)
{
    LOCKED(&queue->tree_lock);
    return blob->file ? file_open(blob->file) : dup(queue->store->fd);
}

static void read_one(struct queue *queue, struct blob *blob)
{
    struct image_reading *reading = queue->store->reading;
    struct archive_reader reader = {0};
    AUTO_FREE char *block = memory_resize(NULL, BLOCK);
    AUTO_CLOSE int fd = open_blob(queue, blob);
    if (fd < 0)
        reader_fail(&reader, "cannot be read: %s", strerror(errno));
    struct range range = {fd, blob->offset, blob->offset + blob->size, block};
    layer_read(reading, blob, &(struct stream){&reader, next_of_range, &range});
    /* The first failure ends the others, and is the only one to report. */
    if (blob->error && atomic_exchange(&reading->is_abandoned, true)) {
        blob->error = NULL;
        blob->is_read = false;
    }
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct queue *queue = worker->queue;
    IN_ARENA(worker->arena);
    for (size_t index; (index = queue->next++) < queue->layers.count;)
        read_one(queue, queue->layers.items[index]);
    return NULL;
}

static void await(const struct worker *worker)
{
    /* A worker may record a failure in the tree, and so in the current arena. */
    SCRATCH_ARENA(scratch);
    IN_ARENA(scratch);
    struct timespec due;
    do {
        reading_show_progress(worker->queue->store->reading);
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += (due.tv_nsec + PROGRESS_NS) / NS_PER_S;
        due.tv_nsec = (due.tv_nsec + PROGRESS_NS) % NS_PER_S;
    } while (pthread_timedjoin_np(worker->thread, NULL, &due) == ETIMEDOUT);
}

static int compare_sizes(const void *left_item, const void *right_item)
{
    const struct blob *left = left_item, *right = right_item;
    return (left->size < right->size) - (left->size > right->size);
}

void store_read_layers(const struct blob_store *store, const struct blob_list *layers)
{
    struct queue queue = {store, .tree_lock = PTHREAD_MUTEX_INITIALIZER};
    LIST_EACH(struct blob, blob, layers)
        if (!blob->is_read)
            list_add_once(&queue.layers, blob);
    list_sort(&queue.layers, compare_sizes);
    struct worker workers[MOST_READERS];
    size_t started = 0,
           wanted = MIN_OF(MIN_OF(workers_available(), (size_t)MOST_READERS), queue.layers.count);
    for (; started < wanted; started++) {
        workers[started] = (struct worker){&queue, arena_new_within()};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0)
            break;
    }
    if (!started)
        work(&(struct worker){&queue, arena_current()});
    for (size_t i = 0; i < started; i++)
        await(&workers[i]);
}
