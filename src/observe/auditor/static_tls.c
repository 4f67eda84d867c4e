/* glibc sizes the static TLS block before it loads an auditor, and so before it has seen the
 * program's libraries (sourceware bug 31991). Allocators and sanitizers then do not fit. */
#include "observe/auditor/auditor.h"

#include <sys/syscall.h>

static const char VARIABLE[] = "GLIBC_TUNABLES=";

static bool needs_static_tls(const struct link_map *library)
{
    for (const ElfW(Dyn) *entry = library->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_FLAGS)
            return entry->d_un.d_val & DF_STATIC_TLS;
    return false;
}

/* A library that is linked at address 0 has its header at its load address. */
static size_t tls_size(const struct link_map *library)
{
    unsigned char resident;
    if (kernel_call(SYS_mincore, (long)library->l_addr, 1, (long)&resident, 0) < 0)
        return 0;
    const char *base = (const char *)library->l_addr; // NOLINT(performance-no-int-to-ptr)
    if (!after(base, ELFMAG))
        return 0;
    const ElfW(Ehdr) *header = (const void *)base;
    const ElfW(Phdr) *segments = (const void *)(base + header->e_phoff);
    for (size_t i = 0; header->e_phoff == sizeof(*header) && i < header->e_phnum; i++)
        if (segments[i].p_type == PT_TLS)
            return segments[i].p_memsz + segments[i].p_align;
    return 0;
}

/* The last setting counts. */
static size_t reserve_in(const char *tunables)
{
    size_t reserve = TLS_DEFAULT_RESERVE;
    for (; *tunables; tunables++) {
        const char *digit = after(tunables, TLS_TUNABLE);
        if (!digit)
            continue;
        for (reserve = 0; *digit >= '0' && *digit <= '9'; digit++)
            reserve = reserve * 10 + (size_t)(*digit - '0');
    }
    return reserve;
}

/* Then the arguments are no longer those that the loader was given. */
static bool loader_is_the_program(char **environment)
{
    while (*environment)
        environment++;
    for (const ElfW(auxv_t) *entry = (const void *)(environment + 1); entry->a_type; entry++)
        if (entry->a_type == AT_BASE)
            return !entry->a_un.a_val;
    return true;
}

static void start_anew(const struct start *start, const char *tunables, size_t reserve)
{
    enum { ROOM_FOR_OURS = 128 };
    size_t count = 0;
    while (start->environment[count])
        count++;
    char **environment = __builtin_alloca((count + 2) * sizeof(*environment));
    char *setting = __builtin_alloca(length_of(tunables) + ROOM_FOR_OURS);
    char *end = put_text(put_text(setting, VARIABLE), tunables);
    if (*tunables)
        *end++ = ':';
    *put_number(put_text(end, TLS_TUNABLE), reserve, 10) = '\0';
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!after(start->environment[i], VARIABLE))
            environment[kept++] = start->environment[i];
    environment[kept++] = setting;
    environment[kept] = NULL;
    kernel_call(SYS_execve, (long)start->program, (long)start->arguments, (long)environment, 0);
}

void make_room_for_tls(const struct start *start, const struct link_map *library)
{
    static size_t needed;
    if (!needs_static_tls(library))
        return;
    needed += tls_size(library);
    const char *tunables = "";
    for (char **setting = start->environment; *setting; setting++)
        if (after(*setting, VARIABLE))
            tunables = after(*setting, VARIABLE);
    /* Half of the default stays for what the program opens later. */
    if (needed + TLS_DEFAULT_RESERVE / 2 > reserve_in(tunables) &&
        !loader_is_the_program(start->environment))
        start_anew(start, tunables, needed + TLS_MARGIN);
}
