/* The load graph for Graphviz: a node for each file, and an edge for each name asked for. */
#include "report/why.h"

#include "base/path.h"
#include "base/text.h"

struct graph {
    FILE *out;
    size_t number;
    struct map written; /* statements, so that each stands once */
};

static const char *escaped(const char *text)
{
    text = text_replace(text_printable(text), "\\", "\\\\");
    return text_replace(text_replace(text, "\"", "\\\""), "&", "&amp;");
}

static void put_once(struct graph *graph, const char *statement)
{
    if (!map_get(&graph->written, statement))
        fprintf(graph->out, "    %s;\n", statement);
    map_put(&graph->written, statement, statement);
}

/* These two return the node's identifier. */
static const char *put_node(struct graph *graph, const char *path, const char *name,
                            const char *remark, const char *style)
{
    const char *node = text_format("\"%zu:%s\"", graph->number, escaped(path));
    put_once(graph,
             text_format("%s [label=\"%s\\n%s\"%s]", node, escaped(name), escaped(remark), style));
    return node;
}

static const char *put_object(struct graph *graph, const struct object *object)
{
    if (!object->file)
        return put_node(graph, "", "the program", "", "");
    const char *name = object_name(object), *path = object->file->path;
    if (object->library && object->library->version_text)
        name = text_format("%s (%s)", name, object->library->version_text);
    return put_node(graph, path, name, path_parent(path),
                    object->library ? ", style=filled, fillcolor=palegreen" : "");
}

static const char *put_result(struct graph *graph, const struct load *load)
{
    if (load->object && load->failure == FAILURE_NONE)
        return put_object(graph, load->object);
    bool is_fault = !load->assumed && load->request->need == NEED_REQUIRED;
    const char *result = why_result(load);
    return put_node(graph, text_format("%s %s", load->name, result), path_name(load->name), result,
                    is_fault ? ", color=red, fontcolor=red" : ", style=dotted");
}

static void put_edge(struct graph *graph, const struct load *load)
{
    const char *from = put_object(graph, load->requester), *to = put_result(graph, load);
    struct string_list unresolved = why_unresolved(load);
    const char *label = load->via == VIA_LOADED ? "" : text_or(via_name(load->via), "");
    if (unresolved.count)
        label = text_format("%s undefined: %s", label, text_enumerate(&unresolved, 1));
    put_once(graph, text_format("%s -> %s [label=\"%s\"%s%s]", from, to, escaped(label),
                                load == load->request->load ? ", style=dashed" : "",
                                unresolved.count ? ", color=red" : ""));
}

/* Nearly everything needs libc and its like, and those edges would hide the rest. */
static bool is_clutter(const struct load *load)
{
    return load->via == VIA_LOADED && !load->object->library && !why_unresolved(load).count;
}

static void put_answer(struct graph *graph, const struct why_answer *answer)
{
    const struct consumer *consumer = answer->process->consumer;
    fprintf(graph->out, "  subgraph cluster_%zu {\n    label=\"%s (%s)\";\n", ++graph->number,
            escaped(consumer_label(consumer)), escaped(consumer->location));
    LIST_EACH(const struct load, load, &answer->loads) {
        if (answer->is_whole_tree && is_clutter(load))
            continue;
        put_edge(graph, load);
        for (const struct load *way = load->requester->load; way && !answer->is_whole_tree;
             way = way->requester->load)
            put_edge(graph, way);
    }
    fputs("  }\n", graph->out);
}

void why_dot(FILE *out, const struct why_answer_list *answers, const struct report_options *options)
{
    struct graph graph = {out};
    (void)options;
    fputs("digraph loads {\n  rankdir=LR;\n  node [shape=box];\n", out);
    LIST_EACH(const struct why_answer, answer, answers)
        put_answer(&graph, answer);
    fputs("}\n", out);
}
