/* The facts from the YAML. docs/knowledge.md describes each key; members bear the keys' names. */
#pragma once

#include "base/map.h"
#include "base/pairs.h"
#include "base/version.h"
#include "elf/evidence.h"
#include "knowledge/contents.h"
#include "knowledge/lists.h"
#include "knowledge/schema.h"
#include "knowledge/toolchain.h"

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_INFO };
extern const char *const severity_names[];

/* What it means when a load fails: an error, a warning, worth knowing, nothing. */
enum need { NEED_REQUIRED, NEED_FRAGILE, NEED_OPTIONAL, NEED_QUIET };
enum stage { STAGE_IMPORT, STAGE_USE, STAGE_START };

DECLARE_LIST(step_list, struct step);

struct step {
    struct record record;
    struct string_list open, preload, dlopen, library;
    struct string_list places, by;
    bool all, global, stop_at_miss, any_order, needs_caller, unaided;
    enum need need;
    enum stage stage;
    const char *versions;
    const char *if_loaded, *if_mentions, *unless_owner;
    const char *entry;
    const char *absent;
    struct step_list rescue;
};

enum version_source_kind {
    VERSION_FROM_DATA,
    VERSION_FROM_GETTER,
    VERSION_FROM_PAIR,
    VERSION_FROM_NAME_FORMAT,
    VERSION_FROM_EXPORTS,
    VERSION_FROM_STRING,
    VERSION_FROM_HEADER,
    VERSION_FROM_SONAME,
};

struct version_source {
    struct record record;
    enum version_source_kind from;
    const char *symbol, *text, *file;
    struct string_list macros;
    enum number_encoding encoding;
    unsigned within_kib;
};
DECLARE_LIST(version_source_list, struct version_source);

enum getter_kind { GETTER_NONE, GETTER_RETURNS, GETTER_STORES, GETTER_PROPERTY, GETTER_PAIR };

struct family {
    struct record record;
    const char *title;
    const char *front;
    struct string_list reports;
    bool strict;
    struct string_list tolerates; /* parts of another release, with which it still computes */
};
DECLARE_LIST(family_list, struct family);

struct library {
    struct record record; /* the file is lib<name>.so* */
    const char *title;
    const char *family;
    const char *symbols;
    const char *soname;
    bool driver;
    bool free_major;
    bool only_if_needed; /* not judged merely for lying in a directory */
    const char *wheel_dir;
    struct pair_list packages; /* pairs: manager, template */
    struct string_list owners;
    struct version_source_list version, cuda;
    struct pair_list cuda_by_version;
    const char *getter, *getter_versions;
    enum getter_kind getter_kind;
    enum number_encoding getter_encoding;
    const char *stub_function;
    unsigned stub_returns;
    const char *stub_text;
    struct step_list opens;
};
DECLARE_LIST(library_list, struct library);

enum manager { MANAGER_PIP, MANAGER_CONDA, MANAGER_DPKG, MANAGER_PACMAN, MANAGER_RPM };
extern const char *const manager_names[];

/* A package's name, or a part of one, for some versions of CUDA and majors of a soname. */
struct naming_rule {
    struct record record;
    const char *cuda, *major; /* ranges */
    const char *text;
};
DECLARE_LIST(naming_rule_list, struct naming_rule);

struct name_suffix {
    struct record record; /* the name is a placeholder, such as wheel_suffix */
    struct naming_rule_list rules;
};
DECLARE_LIST(name_suffix_list, struct name_suffix);

struct manager_naming {
    struct record record; /* the name is one of `manager_names` */
    const char *cuda;     /* the range that it has libraries for */
    struct naming_rule_list toolkit, compiler;
};
DECLARE_LIST(manager_naming_list, struct manager_naming);

/* A release of a Linux distribution, and what NVIDIA offers for it. */
struct linux_release {
    struct record record;
    struct string_list ids; /* globs for "ID-VERSION_ID" or a code name, from os-release */
    struct version cuda;    /* of its own packages */
    struct string_list for_that_cuda; /* packages that serve no other */
    const char *component;            /* of its archive, that holds them */
    const char *repository;           /* the name of NVIDIA's for it */
    const char *nvidia_cuda;          /* the range of CUDA in that */
};
DECLARE_LIST(linux_release_list, struct linux_release);

/* The packages that hold some libraries outside CUDA. */
struct provider {
    struct record record;
    struct string_list items;  /* globs for sonames or symbol versions */
    struct pair_list packages; /* by manager */
    struct string_list only;   /* the releases whose package has these; none for all */
    bool any_release;          /* only for a consumer that takes whichever is there */
};
DECLARE_LIST(provider_list, struct provider);

struct toolkit {
    struct record record;   /* the name is the version, "12.4" */
    struct version version; /* of the name, once the knowledge is loaded */
    struct version driver, lowest_driver, ptx;
    unsigned branch, highest_gcc;
    const char *jetson; /* a range */
    struct string_list gpus;
    struct pair_list sonames; /* pairs: library, suffix */
};
DECLARE_LIST(toolkit_list, struct toolkit);

struct chip {
    struct record record;
    const char *architecture;
    struct version compute_capability;
    unsigned last_branch;
    bool integrated;
    /* An integrated GPU that runs its family's cubins: the CUDA from which that is promised. */
    struct version family_code_from;
    struct pair_list devices; /* pairs: PCI id, name */
};
DECLARE_LIST(chip_list, struct chip);

struct fact {
    struct record record;
    const char *gives;
    struct string_list file;
    const char *pattern;
    const char *value;
};
DECLARE_LIST(fact_list, struct fact);

enum host_match { HOST_ANY, HOST_CUDA_MAJOR, HOST_CUDA_MINOR };

struct rule {
    struct record record;
    const char *versions, *cuda;
    const char *library;
    const char *accepts;
    bool as_built;
    enum host_match same_as_host;
    const char *bypass, *bypass_value;
};
DECLARE_LIST(rule_list, struct rule);

/* A separately installed package of the framework, such as jaxlib, whose version must match. */
struct piece {
    struct record record;
    const char *versions;
    const char *title;
    const char *fact;    /* that gives its version */
    const char *accepts; /* a range, once its facts are filled in */
    enum need need;
};
DECLARE_LIST(piece_list, struct piece);

/* Limits the version of a dependency whose newest release does not suit a build, or some GPUs. */
struct pin {
    struct record record;
    const char *gpu;               /* a range, or NULL */
    struct open_key_list versions; /* a range for some keys of a build's `versions` */
    const char *add;
};
DECLARE_LIST(pin_list, struct pin);

struct build {
    struct record record;
    struct open_key_list versions; /* by library; the key "cuda" is the toolkit, not libcuda */
    struct string_list cubins, ptx;
    struct string_list arch; /* in place of its release's */
    const char *install;
};
DECLARE_LIST(build_list, struct build);

struct release {
    struct record record;
    const char *versions;
    const char *host;
    struct string_list arch; /* in place of its framework's */
    struct build_list builds;
};
DECLARE_LIST(release_list, struct release);

struct framework {
    struct record record; /* the name is the import name */
    const char *title;
    bool application, shares_prefix;
    struct string_list detect, distributions, gpu_files;
    const char *host;
    struct string_list lends;
    bool runs_without_cuda, expects_gpu;
    struct string_list rarely_uses;
    struct string_list tolerates; /* as for a family */
    struct string_list search_path;
    struct string_list arch; /* that its builds are for; empty for any */
    const char *install, *conda_install;
    struct fact_list facts;
    struct step_list steps;
    struct rule_list rules;
    struct piece_list pieces;
    struct pin_list pins;
    struct release_list releases;
};
DECLARE_LIST(framework_list, struct framework);

struct known_issue {
    struct record record;
    const char *consumer;
    const char *versions, *cuda, *gpu, *driver;
    struct pair_list libraries;
    struct string_list gpu_names;
    unsigned least_gpus;
    struct pair_list unless_set;
    const char *id;
    enum severity severity;
    const char *message, *remedy;
    struct string_list commands;
};
DECLARE_LIST(known_issue_list, struct known_issue);

/* What a finding id means. */
struct finding_kind {
    struct record record; /* the name is the id */
    const char *group, *summary, *explanation, *remedy;
};
DECLARE_LIST(finding_kind_list, struct finding_kind);

/* The role of a log line in a failure, the most informative first. */
enum line_role { ROLE_FATAL, ROLE_CONSEQUENCE, ROLE_HARMLESS, ROLE_FOREIGN };
extern const char *const role_names[];
/* What to suspect when a scan shows no cause. */
enum blame { BLAME_LAYOUT, BLAME_ELSEWHERE, BLAME_UNKNOWN };

/* What an LD_DEBUG trace can show. It takes several lines, so no phrase finds it. */
enum trace_event { TRACE_NONE, TRACE_NOT_FOUND, TRACE_PASSED_OVER, TRACE_UNDEFINED, TRACE_LOADED };

struct signature {
    struct record record;
    struct string_list says, with, unless; /* phrases */
    struct string_list names;              /* globs for what {library} or {symbol} stands for */
    struct string_list codes; /* of CUDA's errors, which any of the status phrases may give */
    enum trace_event trace;   /* in place of `says` */
    enum stage stage;         /* STAGE_USE if the import must have worked */
    enum line_role role;
    enum blame blame;
    const char *consumer, *library;
    const char *id;
    struct string_list findings;
    const char *workaround;
    struct string_list
        about; /* globs, of which a name or a subject of the finding must match one */
    const char *meaning, *remedy;
    struct string_list commands;
};
DECLARE_LIST(signature_list, struct signature);

/* A program that its log gives away. */
struct author {
    struct record record;
    struct string_list says;      /* phrases */
    struct string_list consumers; /* globs for the names of its programs and distributions */
};
DECLARE_LIST(author_list, struct author);

struct header {
    struct record record;
    const char *library;
    struct string_list files, macros;
};
DECLARE_LIST(header_list, struct header);

/* The names of the statuses that a library's functions return. */
struct status_table {
    struct record record;
    const char *library, *versions;
    struct pair_list names; /* pairs: number, name */
};
DECLARE_LIST(status_table_list, struct status_table);

/* What a live call's status means. */
struct status_cause {
    struct record record;
    struct string_list statuses; /* globs of names */
    const char *if_set;
    struct string_list explained_by; /* finding ids */
    struct string_list about;        /* globs of the subjects of warnings that it confirms */
    const char *id, *cause, *remedy;
    struct string_list commands;
};
DECLARE_LIST(status_cause_list, struct status_cause);

/* One small GPU operation in a framework, which `--live framework` runs. */
struct smoke_test {
    struct record record; /* the name is the consumer's */
    const char *imports, *computes;
    bool optional; /* most who have the package never make it compute */
};
DECLARE_LIST(smoke_test_list, struct smoke_test);

/* Distributions that another refuses unless they are of its own release. */
struct lockstep {
    struct record record; /* the name is that of the one that refuses */
    struct string_list followers;
    const char *versions, *checked; /* ranges: where it holds, and how far that was seen */
    const char *bypass;
};
DECLARE_LIST(lockstep_list, struct lockstep);

/* A named list of paths or globs, such as the homes of toolkits. */
struct name_list {
    struct record record;
    struct string_list items;
};
DECLARE_LIST(name_lists, struct name_list);

struct knowledge {
    struct lockstep_list lockstep;
    struct contents_list contents;
    struct family_list families;
    struct library_list libraries;
    struct toolkit_list toolkits;
    struct name_suffix_list suffixes;
    struct manager_naming_list managers;
    struct linux_release_list distributions;
    struct provider_list providers;
    struct chip_list chips;
    struct framework_list frameworks;
    struct framework_list dependents; /* tables of builds alone, which make no consumers */
    struct known_issue_list issues;
    struct name_lists rivals, projects, lists;
    struct finding_kind_list findings;
    struct signature_list signatures;
    struct author_list authors;
    struct tool_search_list tools;
    struct jit_list jit;
    struct header_list headers;
    struct status_table_list statuses;
    struct status_cause_list status_causes;
    struct smoke_test_list smoke_tests;
    struct map library_by_name;
    const struct name_list *list_by_name[LIST_NAME_COUNT]; /* once it is loaded */
};

/* The built-in knowledge, then the YAML files of each of `directories` (which may be NULL).
 * Returns NULL and sets `*error` to "FILE:LINE: cause". */
const struct knowledge *knowledge_load(const struct string_list *directories, const char **error);

const struct library *knowledge_library(const struct knowledge *knowledge, const char *name);
/* By file name or soname. A copy that a wheel renamed with a hash counts too. */
const struct library *knowledge_library_of_file(const struct knowledge *knowledge,
                                                const char *file_name);
/* The library with the longest `symbols` prefix that the symbol starts with. */
const struct library *knowledge_library_of_symbol(const struct knowledge *knowledge,
                                                  const char *symbol);
const struct family *knowledge_family(const struct knowledge *knowledge,
                                      const struct library *library);
/* The library that gives a part its title and packages: its family's front, or itself. */
const struct library *knowledge_front(const struct knowledge *knowledge,
                                      const struct library *library);
const char *knowledge_title(const struct knowledge *knowledge, const struct library *library);
/* What a library outside CUDA belongs to, such as "FFmpeg"; or NULL. */
const char *knowledge_project_of(const struct knowledge *knowledge, const char *file_name);
/* NULL if no finding has that id. */
const struct finding_kind *knowledge_finding(const struct knowledge *knowledge, const char *id);
/* Never NULL. */
const struct string_list *knowledge_list(const struct knowledge *knowledge,
                                         enum list_name list_name);
/* Globs for the packages that depend on a library, and so install it. Never NULL. */
const struct string_list *knowledge_suppliers(const struct knowledge *knowledge,
                                              const struct library *library);

struct version toolkit_version(const struct toolkit *toolkit);
/* The toolkit of that version; given a major alone or a minor newer than the table, the newest
 * of that major. */
const struct toolkit *knowledge_toolkit(const struct knowledge *knowledge, struct version cuda);
/* "libcublas.so.12", or NULL if unknown or if that toolkit has no such library. */
const char *knowledge_soname(const struct knowledge *knowledge, const struct library *library,
                             struct version cuda);
/* The CUDA version, as far as a soname alone proves it. */
struct version knowledge_cuda_of_soname(const struct knowledge *knowledge, const char *soname);
/* Jetson numbers its drivers apart. This gives the desktop driver of the same CUDA; any other
 * driver stays as it is. */
struct version knowledge_desktop_driver(const struct knowledge *knowledge, struct version driver);
/* The newest CUDA that a driver supports natively. Unknown if it is newer than the table. */
struct version knowledge_cuda_of_driver(const struct knowledge *knowledge, struct version driver);
/* `*name` is set to the product's name, which may be NULL. */
const struct chip *knowledge_chip(const struct knowledge *knowledge, const char *pci_id,
                                  const char **name);

const struct release *framework_release(const struct framework *framework, struct version version);
/* With an unknown `cuda`, the release's only build. */
const struct build *release_build(const struct release *release, struct version cuda);
/* What a build was made with, by a library's name. Unknown if the build does not say. */
struct version build_version(const struct build *build, const char *name);
struct version build_cuda(const struct build *build);
/* The libraries that a build gives a version for, in the order of the YAML. */
struct library_list build_libraries(const struct knowledge *knowledge, const struct build *build);

/* What follows ".so." in a file name: 9.10.2. */
struct version soname_version(const char *file_name);
/* "libcudnn" for libcudnn.so.9.10.2 */
const char *soname_stem(const char *file_name);

/* Sets cuda, cuda_major, cuda_minor and cuda_xy, as far as they are known. */
void facts_set_cuda(struct pair_list *facts, struct version cuda);
