/* What would otherwise come from the C library. */
#include "observe/auditor/auditor.h"

#include <unistd.h>

long kernel_call(long number, long first, long second, long third, long fourth)
{
#if defined(__x86_64__)
    register long r10 __asm__("r10") = fourth;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), "r"(r10)
                     : "rcx", "r11", "memory");
    return number;
#else
    /* Other machines do link the C library, for this one function. */
    return syscall(number, first, second, third, fourth);
#endif
}

size_t length_of(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

const char *after(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (*text != *prefix)
            return NULL;
    return text;
}

char *put_text(char *end, const char *text)
{
    while (*text)
        *end++ = *text++;
    return end;
}

char *put_number(char *end, unsigned long number, unsigned base)
{
    size_t digits = 1;
    for (unsigned long rest = number / base; rest; rest /= base)
        digits++;
    for (size_t i = digits; i--; number /= base)
        end[i] = "0123456789abcdef"[number % base];
    return end + digits;
}
