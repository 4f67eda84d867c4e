/* What the dynamic loader would learn from a file. Each file is summarised once per inode. */
#pragma once

#include "base/bytes.h"
#include "tree/tree.h"

struct version_need {
    const char *file;
    const char *name;
    unsigned index;
    bool weak;
};
DECLARE_LIST(version_need_list, struct version_need);

/* A range of the file. */
struct extent {
    uint64_t offset;
    uint64_t size;
};

struct segment {
    uint64_t address;
    struct extent extent;
    bool executable;
    bool writable;
    uint64_t alignment;
};
DECLARE_LIST(segment_list, struct segment);

struct elf_section {
    const char *name;
    struct extent extent;
};
DECLARE_LIST(elf_section_list, struct elf_section);

DECLARE_LIST(elf_content_list, struct elf_content);

/* A file's summary, as seen from one tree. */
struct elf {
    struct file *file;
    struct elf_content *content; /* NULL where it stands for a program that is not known */
    int read_error;              /* an errno value: nothing is known of the content */
    const char *damage;          /* why no loader would accept it: "is empty" */
    bool has_header;             /* the next three are valid, even if the rest is damaged */
    bool is_64_bit;
    bool big_endian;
    uint16_t machine;

    bool is_program; /* cannot be loaded as a library */
    bool is_dynamic;
    bool no_default_paths;
    bool binds_now;
    bool executable_stack;
    bool forbids_dlopen;
    bool has_packed_relocations;
    bool has_dirty_padding; /* in its identification */
    bool marks_static_tls;
    uint8_t os_abi, abi_version;
    uint64_t tls_size, tls_alignment;
    const char *interpreter;
    const char *soname;
    const char *rpath; /* NULL when there is a RUNPATH, which voids it */
    const char *runpath;
    struct string_list needed;      /* with its filtees, which are just as needed */
    struct string_list auxiliaries; /* filtees that may be absent */
    struct segment_list segments;
    struct string_list version_definitions;
    struct version_need_list version_needs;

    /* For the files of src/elf alone. */
    struct string_list version_names; /* by version index; "" where an index has none */
    struct extent symbols, strings, symbol_versions, gnu_hash, sysv_hash, relocations[2];
};

/* The entry in the content cache, which all hard links and all trees share. */
struct elf_content {
    struct elf summary; /* without a file */
    const char *path;   /* where it was first seen, for messages */
    /* The rest is filled on demand by any thread, and each value is whole before it is stored. */
    _Atomic int read_error; /* of any part, so what is kept here may be incomplete */
    struct mapping *mappings[MOST_WORKERS];
    const struct elf_section_list *_Atomic sections;
    const struct device_code *_Atomic device_code;
    const struct elf_memo *_Atomic memos;
    const struct provider_set *_Atomic providers; /* for the loader */
};

/* Never NULL. `file` must not be a link. */
struct elf *elf_of(struct file *file);
/* The arena for whatever is kept in its `content`. */
struct arena *elf_cache_arena(const struct elf *elf);
/* Keeps a value that was costly to read from the file. It may point only at constants. */
void elf_memo_put(struct elf *elf, const char *name, const void *value, size_t size);
const void *elf_memo_get(const struct elf *elf, const char *name);
bool elf_is_sound(const struct elf *elf);
bool elf_same_machine(const struct elf *left, const struct elf *right);
/* "x86_64", "aarch64", "ppc64le", "i386", or NULL. */
const char *elf_machine_name(const struct elf *elf);
/* Reads only the first bytes. */
bool elf_has_magic(const struct file *file);

/* Views of the file, valid until `elf_release_mappings`. Empty where there is nothing. */
struct bytes elf_bytes(struct elf *elf, struct extent extent);
struct bytes elf_bytes_at(struct elf *elf, uint64_t address, uint64_t size);
struct bytes elf_section(struct elf *elf, const char *name);
struct extent elf_section_extent(struct elf *elf, const char *name);

/* For parts that may be large. Each of these gives a view of at most `limit` bytes, which the next
 * call of any of them ends. */
struct bytes elf_window(struct elf *elf, struct extent extent, size_t limit);
/* .rodata or .text; without section headers, the segment that would hold it. */
struct bytes elf_constants(struct elf *elf, size_t limit);
struct bytes elf_code(struct elf *elf, size_t limit);

/* Each thread has mappings of its own, to which the next two apply. */

/* Unmaps all files once much is mapped. Call it between consumers. */
void elf_release_mappings(void);
/* Call this before a content cache is freed. */
void elf_forget_files(void);
/* The paths of files that shrank or failed while they were mapped. The rest read as zeros. */
struct string_list elf_shrunken_files(const struct tree *tree);
