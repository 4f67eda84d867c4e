#include "checks/checks.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/text.h"

struct examination examination_of(struct model *model, struct image *image)
{
    struct examination exam = {.model = model,
                               .knowledge = model->inventory->knowledge,
                               .image = image,
                               .consumer = image->consumer};
    struct list loads = image_loads(image);
    LIST_EACH(struct load, load, &loads) {
        if (load->request->borrowed)
            continue;
        list_add(&exam.loads, load);
        if (load_is_first(load))
            list_add(&exam.objects, load->object);
    }
    return exam;
}

enum severity load_severity(const struct examination *exam, const struct load *load)
{
    const struct request *request = load->request;
    const struct library *wanted =
        knowledge_library_of_file(exam->knowledge, request->load ? request->name : NULL);
    const struct framework *framework = exam->consumer->framework;
    if (request->need == NEED_OPTIONAL || request->need == NEED_QUIET)
        return load->failure == FAILURE_NOT_FOUND ? SEVERITY_INFO : SEVERITY_WARNING;
    if (request->need == NEED_FRAGILE || (request->step && request->step->record.unverified) ||
        (framework && wanted && list_has_text(&framework->rarely_uses, wanted->record.name)))
        return SEVERITY_WARNING;
    return SEVERITY_ERROR;
}

void explain_object(struct examination *exam, const struct object *object)
{
    list_add_once(&exam->explained, object);
    LIST_EACH(const struct request, request, &exam->image->requests)
        LIST_EACH(const struct unresolved, symbol, &request->unresolved)
            if (symbol->provider && symbol->provider->object == object)
                list_add(&exam->explained, symbol);
}

const char *subject_of(const struct consumer *consumer)
{
    if (consumer->kind == CONSUMER_DIRECTORY)
        return text_format("a program that uses %s", consumer->location);
    return consumer->kind == CONSUMER_SYSTEM ? "a program with no run path" : consumer->name;
}

const char *library_label(const struct knowledge *knowledge, const struct library_file *file)
{
    const char *title = knowledge_title(knowledge, file->library);
    return file->version_text ? text_format("%s %s", title, file->version_text) : title;
}

void affect_gpu_users(const struct model *model, struct finding *finding)
{
    LIST_EACH(const struct image, image, &model->images)
        if (image_uses_gpu(image))
            list_add(&finding->affected, image->consumer);
}

/* An add-on is never reached if its host cannot be imported, and shares the host's verdict. */
static bool host_fails(const struct image *image)
{
    LIST_EACH(const struct request, request, &image->requests)
        if (request->borrowed && request->failed && !request->undone &&
            request->need == NEED_REQUIRED && request->stage != STAGE_USE)
            return true;
    return false;
}

static void examine(struct model *model, struct image *image)
{
    static void (*const checks[])(struct examination *) = {
        check_companions,   check_identities,    check_failed_loads, check_families,
        check_symbols,      check_version_rules, check_cuda_majors,  check_tested_versions,
        check_shadowing,    check_load_order,    check_driver_age,   check_device_code,
        check_known_issues, check_toolchain,
    };
    progress_show("checking", image->consumer->location);
    struct examination exam = examination_of(model, image);
    for (size_t i = 0; i < COUNT_OF(checks) && !host_fails(image); i++)
        checks[i](&exam);
    elf_release_mappings();
}

void checks_run(struct model *model)
{
    LIST_EACH(struct image, image, &model->images)
        examine(model, image);
    check_import_order(model);
    check_driver(model);
    check_devices(model);
    check_packages(model);
    check_links(model);
    check_building(model);
}
