/* Declared dependencies. The five formats' spellings of a version range are translated to the one
 * of base/version.h. Epochs and revisions are dropped, as they are from installed versions. */
#include "inventory/relations.h"

#include "base/memory.h"
#include "base/pattern.h"
#include "base/text.h"
#include "inventory/packages.h"

#include <ctype.h>
#include <string.h>

/* Comparing ranges takes time in the square of their length, so a longer one counts as no limit. */
enum { LONGEST_RANGE = 256 };

/* Where a bound lies against its leading numbers: 13.0a0 is before 13.0, and 13.0-2 after. */
enum bound_suffix { SUFFIX_NONE, SUFFIX_BEFORE, SUFFIX_AFTER, SUFFIX_WILDCARD };

static enum bound_suffix suffix_of(enum package_format format, const char *bound)
{
    const char *suffix = bound + strspn(bound, "0123456789.");
    bool is_python = format == FORMAT_WHEEL || format == FORMAT_CONDA;
    if (*suffix == '*')
        return SUFFIX_WILDCARD;
    if (!*suffix || *suffix == '=' || text_equal(suffix, "-0") || text_starts(suffix, "-0~"))
        return SUFFIX_NONE;
    if (*suffix == '~' ||
        (is_python && isalpha((unsigned char)*suffix) && !text_starts(suffix, "post")))
        return SUFFIX_BEFORE;
    return SUFFIX_AFTER;
}

/* Returns "<", "<=", ">", ">=", "!=", "~=" or "==". */
static const char *common_sign(enum package_format format, const char *sign)
{
    if (*sign == '<' || *sign == '>') {
        /* To dpkg, "<" is an old spelling of "<=", and "<<" is the strict one. */
        bool is_inclusive = sign[1] == '=' || (format == FORMAT_DEB && !sign[1]);
        return text_format("%c%s", *sign, is_inclusive ? "=" : "");
    }
    if (*sign == '!' || *sign == '~')
        return text_format("%c=", *sign);
    return "==";
}

/* Only the numbers of a version are compared. Where the bound's suffix would decide, as in
 * "<< 12.4-2" against 12.4, the version is admitted. */
static const char *ordering_term(const char *sign, enum bound_suffix suffix, const char *number)
{
    if (*sign == '<' && suffix == SUFFIX_BEFORE)
        return text_format("<%s", number);
    if (suffix == SUFFIX_BEFORE || suffix == SUFFIX_AFTER)
        return text_format("%c=%s", *sign, number);
    return text_format("%s%s", sign, number);
}

/* NULL if the term rules out no version that can be told by its numbers. */
static const char *term_of(enum package_format format, const char *written_sign, const char *text)
{
    const char *bound = pattern_find("^([0-9]+[:!])?(.*really\\.?)?(.*)", text);
    struct version version = version_parse(bound);
    if (!version.count)
        return NULL;
    const char *sign = common_sign(format, written_sign), *number = version_text(version);
    enum bound_suffix suffix = suffix_of(format, bound);
    if (*sign == '<' || *sign == '>')
        return ordering_term(sign, suffix, number);
    if (*sign == '~') {
        struct version series = version_cut(version, MAX_OF(version.count - 1, 1U));
        return text_format(">=%s,==%s.*", number, version_text(series));
    }
    /* conda's "cuda=12.4" means 12.4.*. */
    if (suffix == SUFFIX_WILDCARD || (format == FORMAT_CONDA && text_equal(written_sign, "=")))
        return text_format("%s%s.*", sign, number);
    if (*sign == '!' && suffix != SUFFIX_NONE)
        return NULL;
    return text_format("%s%s", sign, number);
}

/* Terms that must all hold, such as "(>= 12.4)" or ">=12.4,<13". NULL if they set no limit. */
static const char *read_terms(struct relation *relation, enum package_format format,
                              const char *text)
{
    struct string_list terms = {0};
    for (const char *at = text; *(at += strspn(at, " \t,()"));) {
        const char *sign = text_slice(at, strspn(at, "<>=!~"));
        at += strlen(sign);
        at += strspn(at, " \t");
        const char *bound = text_slice(at, strcspn(at, " \t,()"));
        at += strlen(bound);
        const char *term = term_of(format, sign, bound);
        if (!term)
            continue;
        list_add(&terms, term);
        if (text_starts(term, "=="))
            relation->exact = bound;
    }
    return terms.count ? text_join(&terms, ",") : NULL;
}

/* conda joins alternatives with "|". */
static const char *read_range(struct relation *relation, enum package_format format,
                              const char *text)
{
    if (strlen(text) > LONGEST_RANGE)
        return NULL;
    struct string_list alternatives = text_words(text, "|"), ranges = {0};
    LIST_EACH(const char, alternative, &alternatives) {
        const char *range = read_terms(relation, format, alternative);
        if (!range)
            return NULL;
        list_add(&ranges, range);
    }
    return ranges.count ? text_join(&ranges, "||") : NULL;
}

static char *lower_case(char *text)
{
    for (char *at = text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text;
}

/* rpm writes "libfoo.so.1()(64bit)", and pacman "libfoo.so=1-64". */
static const char *soname_in(const char *text)
{
    struct string_list parts = pattern_groups("^(lib[^ =(]+\\.so)=([0-9.]+)-[0-9]+$", text);
    if (parts.count)
        return text_format("%s.%s", parts.items[1], parts.items[2]);
    const char *name = text_slice(text, strcspn(text, " (=<>"));
    return text_starts(name, "lib") && name_is_shared_object(name) ? name : NULL;
}

/* The versions in what follows a package's name. */
static const char *versions_in(enum package_format format, const char *rest)
{
    /* A wheel's extras or an architecture come first: "[cublas]", "(x86-64)", ":amd64". */
    if (format == FORMAT_WHEEL)
        rest += strspn(rest, " ");
    if (*rest == '[' || (*rest == '(' && format == FORMAT_RPM)) {
        const char *close = strpbrk(rest, "])");
        rest = close ? close + 1 : "";
    } else if (*rest == ':') {
        rest += strcspn(rest, " (");
    }
    rest += strspn(rest, " ");
    /* conda's build string comes last, as does a wheel's marker or URL. */
    return text_slice(rest, strcspn(rest, format == FORMAT_CONDA ? " " : ";@"));
}

/* NULL if the text names nothing. */
static struct relation *read_relation(enum package_format format, const char *text,
                                      enum dependency_kind kind)
{
    const char *channel_end = format == FORMAT_CONDA ? strstr(text, "::") : NULL;
    if (channel_end)
        text = channel_end + 2;
    size_t length = strcspn(text, " \t<>=!~([:;@");
    if (!length)
        return NULL;
    struct relation *relation = NEW(struct relation);
    *relation = (struct relation){.text = text, .name = soname_in(text), .kind = kind};
    if (relation->name)
        return relation;
    relation->name = lower_case(text_slice(text, length));
    const char *rest = text + length;
    if (format == FORMAT_WHEEL) {
        relation->name = distribution_name(relation->name);
        relation->extras = lower_case(text_copy(text_or(pattern_find("^ *\\[([^]]*)", rest), "")));
    }
    relation->range = read_range(relation, format, versions_in(format, rest));
    return relation;
}

/* Joins the two halves of "(cuda >= 12 with cuda < 13)". Returns false if they are not that. */
static bool join_bounds(struct relation *first, const struct relation *second)
{
    if (!text_equal(first->name, second->name) || !first->range || !second->range ||
        strlen(first->range) > LONGEST_RANGE)
        return false;
    first->text = text_format("%s with %s", first->text, text_replace(second->text, ")", ""));
    first->range = text_format("%s,%s", first->range, second->range);
    return true;
}

/* Each package in one of rpm's Boolean expressions counts as declared. */
static void add_rpm_expression(struct relation_list *relations, const char *text,
                               enum dependency_kind kind)
{
    static const struct pair operators[] = {
        {" with ", ","}, {" and ", ","}, {" or ", "|"}, {" if ", "|"}, {" else ", "|"}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        text = text_replace(text, operators[i].key, operators[i].value);
    struct string_list alternatives = text_words(text, "|");
    LIST_EACH(const char, alternative, &alternatives) {
        struct string_list pieces = text_words(alternative, ",");
        struct relation *previous = NULL;
        LIST_EACH(const char, piece, &pieces) {
            struct relation *relation =
                read_relation(FORMAT_RPM, text_trim(piece + strspn(piece, " (")), kind);
            if (!relation || (previous && join_bounds(previous, relation)))
                continue;
            list_add(relations, relation);
            previous = relation;
        }
    }
}

void relations_add(struct relation_list *relations, enum package_format format, const char *text,
                   enum dependency_kind kind)
{
    if (format == FORMAT_RPM && *text == '(') {
        add_rpm_expression(relations, text, kind);
        return;
    }
    struct string_list pieces = text_words(text, format == FORMAT_DEB ? ",|" : "");
    LIST_EACH(const char, piece, &pieces) {
        struct relation *relation = read_relation(format, text_trim(piece), kind);
        if (relation)
            list_add(relations, relation);
    }
}

bool relation_admits(const struct relation *relation, const char *version)
{
    return package_range_admits(relation->range, version_parse(version));
}

bool relations_cover(const struct relation_list *relations, const char *name, const char *version)
{
    LIST_EACH(const struct relation, relation, relations)
        if (strcasecmp(relation->name, name) == 0 && relation_admits(relation, version))
            return true;
    return false;
}
