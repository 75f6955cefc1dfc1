// Holds the product's own declarations of NVML's interface against the real header.
#include "unit.h"

#include "worker/collect/nvml.h"

#if __has_include(<nvml.h>)
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <nvml.h>

// The product passes an int for each enumeration, and a void pointer for each handle.
#define TAKES(function, ...)                                                                       \
    assert_true(_Generic(&(function), nvmlReturn_t(*)(__VA_ARGS__) : true, default : false))

TEST(declarations_match_the_header)
{
    assert_int_equal(JB_NVML_CLOCK_SM, NVML_CLOCK_SM);
    assert_int_equal(JB_NVML_CLOCK_MEMORY, NVML_CLOCK_MEM);
    assert_int_equal(JB_NVML_SENSOR_DIE, NVML_TEMPERATURE_GPU);
    assert_int_equal(JB_NVML_INSUFFICIENT_SIZE, NVML_ERROR_INSUFFICIENT_SIZE);
    assert_int_equal(JB_NVML_REASON_POWER_CAP, nvmlClocksThrottleReasonSwPowerCap);
    assert_int_equal(JB_NVML_REASON_HARDWARE, nvmlClocksThrottleReasonHwSlowdown |
                                                  nvmlClocksThrottleReasonHwPowerBrakeSlowdown);
    assert_int_equal(JB_NVML_REASON_HEAT, nvmlClocksThrottleReasonSwThermalSlowdown |
                                              nvmlClocksThrottleReasonHwThermalSlowdown);
    TAKES(nvmlInit_v2, void);
    TAKES(nvmlDeviceGetHandleByPciBusId_v2, const char *, nvmlDevice_t *);
    TAKES(nvmlDeviceGetClockInfo, nvmlDevice_t, nvmlClockType_t, unsigned *);
    TAKES(nvmlDeviceGetPowerUsage, nvmlDevice_t, unsigned *);
    TAKES(nvmlDeviceGetTemperature, nvmlDevice_t, nvmlTemperatureSensors_t, unsigned *);
    TAKES(nvmlDeviceGetCurrentClocksThrottleReasons, nvmlDevice_t, unsigned long long *);
    TAKES(nvmlDeviceGetComputeRunningProcesses_v3, nvmlDevice_t, unsigned *, nvmlProcessInfo_t *);
    TAKES(nvmlDeviceGetTotalEnergyConsumption, nvmlDevice_t, unsigned long long *);
}

RUN_TESTS(cmocka_unit_test(declarations_match_the_header))
#else
SKIP_TESTS("this toolkit has no nvml.h")
#endif
