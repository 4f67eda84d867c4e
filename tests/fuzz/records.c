/* Records that a scan reads only for a remedy, an upgrade or an unknown package. An audit would
 * seldom reach them, so their readers are called directly. */
#include "fuzz.h"

#include "archive/install.h"
#include "base/memory.h"
#include "base/text.h"
#include "inventory/alternatives.h"
#include "inventory/editable.h"
#include "inventory/headers.h"
#include "inventory/origins.h"
#include "inventory/pins.h"
#include "inventory/project.h"
#include "inventory/python_imports.h"
#include "inventory/repositories.h"
#include "inventory/requirements.h"

#define VENV "/app/.venv"
#define SITE VENV "/lib/python3.11/site-packages"

static const struct pair files[] = {
    {"/var/lib/dpkg/status", "Package: a\nVersion: 1\n"},
    {"/var/lib/dpkg/diversions", ""},
    {"/var/lib/dpkg/alternatives/a", ""},
    {"/var/lib/pacman/local/a-1-1/desc", ""},
    {"/var/lib/pacman/local/a-1-1/files", ""},
    {"/etc/os-release", ""},
    {"/etc/apt/sources.list", ""},
    {"/var/lib/apt/lists/a_Packages", ""},
    {"/usr/include/cudnn_version.h", ""},
    {"/conda/conda-meta/a-1-0.json", "{}"},
    {"/app/uv.lock", ""},
    {SITE "/a-1.dist-info/METADATA", "Name: a\n"},
    {SITE "/a-1.dist-info/direct_url.json", "{}"},
    {SITE "/__editable___a_finder.py", ""},
    {SITE "/a/__init__.py", ""},
    {SITE "/a-1.dist-info/RECORD", "__editable___a_finder.py,,\n"},
    {SITE "/b-2.dist-info/METADATA", "Name: b\n"},
    {VENV "/pyvenv.cfg", ""},
    {"/app/pyproject.toml", ""},
    {"/var/lib/dpkg/info/a.list", "/usr/lib/liba.so\n"},
};

static void read_databases(struct inventory *inventory)
{
    static const enum package_format formats[] = {FORMAT_DEB, FORMAT_PACMAN, FORMAT_CONDA,
                                                  FORMAT_WHEEL};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct package_archive_list packages =
            database_list(inventory, formats[i], &(struct destination){"/conda", SITE});
        LIST_EACH(struct package_archive, package, &packages)
            database_files(inventory, package);
    }
}

static void read_system(struct inventory *inventory)
{
    struct repositories repositories = repositories_read(inventory, MANAGER_DPKG);
    repositories_have_component(&repositories, "non-free");
    repositories_list(&repositories, "libcudnn9", true);
    alternatives_for(inventory, "/etc/alternatives/a");
    layout_alternatives(overlay_new(inventory->tree), inventory->tree, inventory->knowledge,
                        &(struct package_archive_list){0});
    struct string_list headers = list_of_text("/usr/include/cudnn_version.h");
    headers_among(inventory, &headers);
    LIST_EACH(const struct package, package,
              conda_packages(inventory, tree_find(inventory->tree, "/conda")))
        conda_origin_of(inventory, package);
}

static void read_environment(struct inventory *inventory)
{
    struct environment *environment =
        list_first(inventory_add_environments(inventory, tree_find(inventory->tree, VENV)));
    struct package *package = environment_package(environment, "a");
    project_of(inventory, environment);
    environment_requirements(inventory, environment);
    package_files(inventory, package);
    direct_origin_of(inventory, package);
    editable_directories(inventory, package);
    python_imports_of(inventory, environment, SITE, "a");
}

void fuzz_records(struct bytes input)
{
    struct overlay *overlay = overlay_new(NULL);
    fuzz_put_files(overlay, files, COUNT_OF(files), input);
    overlay_put_link(overlay, "/etc/alternatives/a", "/usr/include");
    struct inventory *inventory =
        inventory_new(overlay_tree(overlay), fuzz_knowledge(), &(struct variables){0}, false);
    read_databases(inventory);
    read_system(inventory);
    read_environment(inventory);
}
