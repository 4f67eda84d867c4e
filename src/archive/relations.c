/* Declared dependencies, in the five formats' spellings. A soname follows a major version, so only
 * the majors that a declaration admits are worked out. */
#include "archive/archive.h"

#include "base/memory.h"
#include "base/pattern.h"
#include "base/text.h"
#include "inventory/packages.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

static void narrow(struct relation *relation, const char *sign, const char *text)
{
    size_t digits = strspn(text, "0123456789");
    struct version version = version_parse(text[digits] == ':' ? text + digits + 1 : text);
    if (!version.count || *sign == '!')
        return;
    unsigned major = version.part[0];
    bool excludes_major = *sign == '<' && sign[1] != '=' && major &&
                          version_compare(version, version_cut(version, 1)) == 0;
    relation->versioned = true;
    if (*sign != '<')
        relation->lowest = MAX_OF(relation->lowest, major);
    if (*sign != '>')
        relation->highest = MIN_OF(relation->highest, major - excludes_major);
    if (!*sign || *sign == '=')
        relation->exact = text;
}

static void read_terms(struct relation *relation, const char *terms)
{
    for (const char *at = terms; *(at += strspn(at, " \t,()"));) {
        const char *sign = text_slice(at, strspn(at, "<>=!~"));
        at += strlen(sign);
        at += strspn(at, " \t");
        size_t length = strcspn(at, " \t,()");
        narrow(relation, sign, text_slice(at, length));
        at += length;
    }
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
        return text_format("%s.%s", (char *)parts.items[1], (char *)parts.items[2]);
    const char *name = text_slice(text, strcspn(text, " (=<>"));
    return text_starts(name, "lib") && name_is_shared_object(name) ? name : NULL;
}

static void add_one(struct relation_list *relations, enum package_format format, const char *text,
                    enum dependency_kind kind)
{
    if (format == FORMAT_CONDA && strstr(text, "::")) /* a channel */
        text = strstr(text, "::") + 2;
    size_t length = strcspn(text, " \t<>=!~([:;@");
    if (!length)
        return;
    struct relation *relation = NEW(struct relation);
    *relation = (struct relation){text, soname_in(text), kind, .highest = UINT_MAX};
    list_add(relations, relation);
    if (relation->name)
        return;
    char *name = lower_case(text_slice(text, length));
    relation->name = format == FORMAT_WHEEL ? distribution_name(name) : name;
    const char *rest = text + length;
    if (format == FORMAT_WHEEL)
        relation->extras = lower_case(text_copy(text_or(pattern_find("^ *\\[([^]]*)", rest), "")));
    if (*rest == '[' || (*rest == '(' && format == FORMAT_RPM))
        rest += strcspn(rest, "])") + !!strpbrk(rest, "])");
    else if (*rest == ':')
        rest += strcspn(rest, " (");
    rest += strspn(rest, " ");
    /* What follows is a wheel's marker, or conda's build string. */
    bool has_build = format == FORMAT_CONDA;
    struct string_list alternatives =
        text_words(text_slice(rest, strcspn(rest, has_build ? " " : ";@")), "|");
    for (size_t i = 0; i < alternatives.count; i++) {
        if (i) {
            relation = NEW(struct relation);
            *relation = (struct relation){text, name, DEPENDENCY_OPTIONAL, .highest = UINT_MAX};
            list_add(relations, relation);
        }
        read_terms(relation, alternatives.items[i]);
    }
}

/* "(cuda >= 12 with cuda < 13)", "(a or b)" */
static const char *without_rpm_logic(const char *text)
{
    static const char *const words[] = {" with ", " and ", " or ", " if ", " else "};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        text = text_replace(text, words[i], ",");
    return text;
}

void relations_add(struct relation_list *relations, enum package_format format, const char *text,
                   enum dependency_kind kind)
{
    bool is_rich = format == FORMAT_RPM && *text == '(';
    struct string_list pieces = text_words(is_rich ? without_rpm_logic(text) : text,
                                           is_rich || format == FORMAT_DEB ? ",|" : "");
    LIST_EACH(const char, piece, &pieces)
        add_one(relations, format, text_trim(piece + strspn(piece, " (")), kind);
}

bool relations_cover(const struct relation_list *relations, const char *name, const char *version)
{
    struct version known = version_parse(version);
    LIST_EACH(const struct relation, relation, relations)
        if (strcasecmp(relation->name, name) == 0 &&
            (!relation->versioned || (known.count && relation->lowest <= known.part[0] &&
                                      known.part[0] <= relation->highest)))
            return true;
    return false;
}
