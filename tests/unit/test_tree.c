#include "unit.h"

#include "elf/elf.h"
#include "tree/overlay.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static struct tree *sample(void)
{
    struct overlay *overlay = overlay_new(NULL);
    overlay_put_bytes(overlay, "/usr/lib/liba.so.1", "a", 1);
    overlay_put_link(overlay, "/lib", "usr/lib");
    overlay_put_link(overlay, "/lib/up", "../../../../etc/passwd");
    overlay_put_link(overlay, "/loop", "loop");
    return overlay_tree(overlay);
}

static void links_resolve_inside_the_tree(void **state)
{
    struct tree *tree = sample();
    (void)state;
    assert_string_equal(tree_find(tree, "/lib/../lib/liba.so.1")->path, "/usr/lib/liba.so.1");
    assert_non_null(tree_find_entry(tree, "/lib/up"));
    assert_null(tree_find(tree, "/lib/up"));
    assert_int_equal(errno, ENOENT);
    assert_null(tree_find(tree, "/loop"));
    assert_int_equal(errno, ELOOP);
    assert_null(tree_find(tree, "/lib/liba.so.1/x"));
    assert_int_equal(errno, ENOTDIR);
}

static void a_removed_directory_takes_its_files_along(void **state)
{
    struct overlay *overlay = overlay_new(sample());
    (void)state;
    assert_non_null(overlay_find(overlay, "/usr/lib/liba.so.1"));
    overlay_remove(overlay, "/usr");
    assert_null(overlay_find(overlay, "/usr/lib/liba.so.1"));
}

static void an_overlay_hides_and_adds(void **state)
{
    struct overlay *overlay = overlay_new(sample());
    (void)state;
    overlay_remove(overlay, "/lib/liba.so.1");
    overlay_put_bytes(overlay, "/lib/libb.so.2", "b", 1);
    struct tree *tree = overlay_tree(overlay);
    struct string_list found = tree_glob(tree, "/usr", "l*/lib*");
    assert_int_equal(found.count, 1);
    assert_string_equal(tree_text(tree, list_first(&found)), "b");
}

static void a_file_that_shrinks_reads_as_zeros(void **state)
{
    enum { SIZE = 1 << 20 };
    char path[] = "/tmp/cudaudit-test-XXXXXX";
    int fd = mkstemp(path);
    (void)state;
    assert_int_equal(pwrite(fd, "x", 1, SIZE - 1), 1);
    struct elf *elf = elf_of(tree_find(tree_of_host(), path));
    struct bytes all = elf_bytes(elf, (struct extent){0, SIZE});
    assert_int_equal(all.start[SIZE - 1], 'x');
    assert_int_equal(ftruncate(fd, 0), 0);
    unlink(path);
    close(fd);
    assert_int_equal(*(const volatile uint8_t *)&all.start[SIZE - 1], 0);
    assert_int_equal(elf_shrunken_files(elf->file->tree).count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_resolve_inside_the_tree),
        cmocka_unit_test(a_removed_directory_takes_its_files_along),
        cmocka_unit_test(an_overlay_hides_and_adds),
        cmocka_unit_test(a_file_that_shrinks_reads_as_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
