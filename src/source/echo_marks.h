// What echo.c puts among the code, and echo_answer.c takes out again. C++ has no use for a
// backtick.
#pragma once

#define MARK "`"
#define MARK_START "`^"     // before a stretch's path
#define MARK_END "`$"       // of a stretch
#define MARK_LAST "`!"      // the preprocessor has read all
#define MARK_OPEN "`["      // a parenthesis that is no macro's, and so need not have its partner
#define MARK_CLOSE "`]"     // in the same stretch
#define MARK_LINE "`:"      // before a line's number
#define MARK_DIRECTIVE "`=" // before the number of a directive that was passed
#define MARK_UNROLL "`{"    // before the rest of a #pragma unroll
#define MARK_INCLUDE "`?"   // before what a macro gives to #include
#define MARK_STOP "`;"      // after each of the last four

// A string of tokens has no space where they had none, so -N would come out as --1. This goes
// between such tokens. It is a macro for nothing except within a stretch.
#define GAP "JITBENCH_GAP()"

#define LAST_WORDS "jitbench has read it all"
