// Lets AddressSanitizer see overruns between the allocations of one arena.
#pragma once

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define JB_ADDRESS_SANITIZER 1
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(JB_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#define JB_RED_ZONE 16
#define JB_FORBID_MEMORY(memory, size) __asan_poison_memory_region(memory, size)
#define JB_ALLOW_MEMORY(memory, size) __asan_unpoison_memory_region(memory, size)
#else
#define JB_RED_ZONE 0
#define JB_FORBID_MEMORY(memory, size) ((void)0)
#define JB_ALLOW_MEMORY(memory, size) ((void)0)
#endif
