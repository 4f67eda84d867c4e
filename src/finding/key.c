/* What makes two findings the same one, through a patch release or new wording. */
#include "finding/finding.h"

#include "base/path.h"
#include "base/text.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

const char *subject_of_name(const char *path)
{
    const char *name = path_name(path);
    struct version version = soname_version(name);
    /* A driver's files bear its release, which is in the hundreds, where others have a major. */
    if (!version.count || version.part[0] >= 300)
        return strstr(name, ".so") ? text_format("%s.so", soname_stem(name)) : name;
    return text_format("%s.so.%u", soname_stem(name), version.part[0]);
}

const char *subject_of_path(const char *path)
{
    return path_join(path_parent(path), subject_of_name(path));
}

static void add_subjects_of_loads(struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (load->failure != FAILURE_NONE || finding_is(finding, FINDING_SONAME_MISMATCH))
            finding_add_subject(finding, subject_of_name(load->name));
    const struct load *first = list_first(&finding->loads);
    if (finding->subjects.count || !first)
        return;
    const struct library_file *file = first->object ? first->object->library : NULL;
    if (file)
        finding_add_subject(finding, text_or(file->library->family, file->library->record.name));
    else
        finding_add_subject(finding, subject_of_name(first->name));
}

/* A framework's findings carry its own rules and remedies, so they are not shared. */
static const char *culprit_of(const struct finding *finding)
{
    const struct consumer *consumer = finding->consumer;
    if (consumer->framework || consumer->kind >= CONSUMER_DIRECTORY || finding->affected.count)
        return NULL;
    if (finding->culprit)
        return finding->culprit;
    if (finding_is(finding, FINDING_DRIVER_MISSING) ||
        finding_is(finding, FINDING_DRIVER_INCOMPLETE))
        return "/";
    if (finding_is(finding, FINDING_LIBRARY_MISSING))
        return consumer->environment ? consumer->environment->prefix->path : "/";
    const char *path = list_first(&finding->paths);
    if (!path || (consumer->kind == CONSUMER_PACKAGE && text_equal(path, consumer->location)))
        return NULL;
    return subject_of_path(path);
}

static const char *key_of(const struct finding *finding, const char *who, const char *where)
{
    enum { KEPT_BYTES = 8 };
    struct string_list parts = list_of_text(text_or(who, "")), subjects = {0};
    list_add(&parts, text_or(where, ""));
    list_add_all(&subjects, &finding->subjects);
    list_sort_texts(&subjects);
    list_add_all(&parts, &subjects);

    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char digits[BASE16_ENCODE_LENGTH(KEPT_BYTES) + 1] = {0};
    sha256_init(&context);
    LIST_EACH(const char, part, &parts)
        sha256_update(&context, strlen(part) + 1, (const uint8_t *)part);
    sha256_digest(&context, sizeof(digest), digest);
    base16_encode_update(digits, KEPT_BYTES, digest);
    return text_format("%s-%s", finding->id, digits);
}

void finding_settle(struct finding *finding)
{
    if (finding->evidence == EVIDENCE_ASSUMED)
        finding_assume(finding);
    if (finding->consumer) {
        finding->consumer_name = finding->consumer->name;
        finding->culprit = culprit_of(finding);
    }
    if (!finding->subjects.count)
        add_subjects_of_loads(finding);
    if (!finding->subjects.count)
        list_add(&finding->subjects, finding->id);
    finding->key = key_of(finding, finding->consumer_name, finding->environment);
    finding->shared_key = finding->culprit ? key_of(finding, "*", finding->culprit) : NULL;
    LIST_EACH(struct finding, effect, &finding->effects)
        finding_settle(effect);
}

const char *finding_public_key(const struct finding *finding)
{
    return text_or(finding->shared_key, finding->key);
}
