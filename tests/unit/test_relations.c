/* Version ranges, as each package format spells them. */
#include "unit.h"

#include "archive/archive.h"
#include "base/memory.h"
#include "base/text.h"

static const struct {
    enum package_format format;
    const char *declared, *admitted, *refused;
} CASES[] = {
    {FORMAT_DEB, "a (<< 12.2)", "11.8 12.1.105", "12.2 12.4"},
    {FORMAT_DEB, "a (<= 12.2)", "12.2", "12.2.5"},
    {FORMAT_DEB, "a (< 12.2)", "12.2", "12.2.5"},
    {FORMAT_DEB, "a:amd64 (>> 1:12.2)", "12.2.5", "12.2"},
    {FORMAT_DEB, "a (<< 12.4-2)", "12.4", "12.4.1"},
    {FORMAT_DEB, "a (<< 13~)", "12.9", "13.0"},
    {FORMAT_DEB, "a (= 13+really12.4-1)", "12.4", "13"},
    {FORMAT_DEB, "b, a (<< 11) | a (>= 13)", "10 13", "12"},
    {FORMAT_RPM, "a(x86-64) = 12.4-1", "12.4", "12.4.1"},
    {FORMAT_RPM, "(a >= 12 with a < 12.2)", "12.1", "11 12.2"},
    {FORMAT_RPM, "(a < 11 or a >= 13)", "10 13", "12"},
    {FORMAT_PACMAN, "a<12.2", "12.1", "12.2"},
    {FORMAT_PACMAN, "a=12.4", "12.4", "12.4.1"},
    {FORMAT_CONDA, "a >=12.4,<13.0a0 build_1", "12.4 12.9.1", "12.1 13.0"},
    {FORMAT_CONDA, "conda-forge::a=12.4", "12.4.1", "12.40"},
    {FORMAT_CONDA, "a 12.4", "12.4.0", "12.4.1"},
    {FORMAT_CONDA, "a 11.8.*|>=12.4", "11.8.89 13", "12.1"},
    {FORMAT_CONDA, "a * cuda*", "1 13", ""},
    {FORMAT_WHEEL, "A[x] (>=12.4, <13); python_version < '3'", "12.4", "12.1 13"},
    {FORMAT_WHEEL, "a~=9.1", "9.1 9.10", "9.0 10"},
    {FORMAT_WHEEL, "a~=9.1.2", "9.1.5", "9.1.1 9.2"},
    {FORMAT_WHEEL, "a==12.*,!=12.1.*,!=12.4", "12.0 12.4.1", "12.1.3 12.4 13"},
};

static void assert_covers(const struct relation_list *relations, const char *declared,
                          const char *versions, bool expected)
{
    struct string_list words = text_words(versions, " ");
    LIST_EACH(const char, version, &words)
        if (relations_cover(relations, "a", version) != expected)
            fail_msg("\"%s\" must %s %s", declared, expected ? "admit" : "refuse", version);
}

static void ranges_mean_what_their_manager_means(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct relation_list relations = {0};
        relations_add(&relations, CASES[i].format, CASES[i].declared, DEPENDENCY_REQUIRED);
        assert_covers(&relations, CASES[i].declared, CASES[i].admitted, true);
        assert_covers(&relations, CASES[i].declared, CASES[i].refused, false);
    }
}

static bool overlap(const char *text)
{
    struct string_list ranges = text_words(text, " ");
    return package_ranges_example(&ranges).count > 0;
}

static void ranges_overlap_wherever_a_version_meets_all(void **state)
{
    (void)state;
    assert_true(overlap(">12.2 <12.3"));
    assert_true(overlap("!=12.* >=12"));
    assert_false(overlap(">=12.4,<13 ==12.1.*"));
    assert_false(overlap("<=12.2 >12.2"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_mean_what_their_manager_means),
        cmocka_unit_test(ranges_overlap_wherever_a_version_meets_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
