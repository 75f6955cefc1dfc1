#include "close.h"

#include "base/error.h"
#include "stats/student.h"

TEST(critical_values_match_scipy)
{
    static const size_t degrees[] = {1, 2, 3, 7, 8, 31, 255, 4095};
    // scipy.stats.t.isf(alpha / 2, degrees)
    static const struct {
        double alpha, critical[JB_COUNT(degrees)];
    } rows[] = {
        {0.05,
         {12.7062047364, 4.3026527297, 3.18244630528, 2.36462425159, 2.3060041352, 2.0395134464,
          1.96931056985, 1.96054346211}},
        {0.01,
         {63.6567411629, 9.92484320092, 5.84090930973, 3.49948329735, 3.35538733133, 2.74404191929,
          2.59524648478, 2.5770304527}},
        {0.002,
         {318.308838986, 22.32712477, 10.2145318524, 4.78528962865, 4.50079093373, 3.37489928042,
          3.12249863381, 3.09222374453}},
        {0.0008,
         {795.77429658, 35.3341223199, 13.9357197455, 5.61888867531, 5.22264974166, 3.71549657773,
          3.39347356142, 3.35530211559}},
    };
    for (size_t row = 0; row < JB_COUNT(rows); row++)
        for (size_t i = 0; i < JB_COUNT(degrees); i++)
            assert_close(jb_student_critical(rows[row].alpha, degrees[i]), rows[row].critical[i]);
}

TEST(a_remembered_answer_serves_only_its_own_question)
{
    assert_close(jb_student_critical(0.01, 7), 3.49948329735);
    assert_close(jb_student_critical(0.01, 7), 3.49948329735);
    assert_close(jb_student_critical(0.05, 7), 2.36462425159);
    assert_close(jb_student_critical(0.05, 8), 2.3060041352);
}

RUN_TESTS(cmocka_unit_test(critical_values_match_scipy),
          cmocka_unit_test(a_remembered_answer_serves_only_its_own_question))
