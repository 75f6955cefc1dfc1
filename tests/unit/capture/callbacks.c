// Holds the recorder's own declarations of CUPTI's callbacks against the real headers.
#include "unit.h"

#include "capture/recorder/callbacks.h"

#if __has_include(<cupti.h>)
#include <cupti.h>

#define LIE_ALIKE(own, member, theirs, their_member)                                               \
    assert_int_equal(offsetof(own, member), offsetof(theirs, their_member))

TEST(declarations_match_the_headers)
{
    assert_int_equal(JB_DOMAIN_DRIVER, CUPTI_CB_DOMAIN_DRIVER_API);
    assert_int_equal(JB_DOMAIN_RESOURCE, CUPTI_CB_DOMAIN_RESOURCE);
    assert_int_equal(JB_RESOURCE_MODULE_LOADED, CUPTI_CBID_RESOURCE_MODULE_LOADED);
    LIE_ALIKE(jb_driver_call, result, CUpti_CallbackData, functionReturnValue);
    LIE_ALIKE(jb_driver_call, symbol, CUpti_CallbackData, symbolName);
    LIE_ALIKE(jb_module_event, module, CUpti_ResourceData, resourceDescriptor);
    LIE_ALIKE(struct jb_loaded_module, cubin, CUpti_ModuleResourceData, pCubin);
    LIE_ALIKE(jb_launch_parameters, extra, cuLaunchKernel_params, extra);
    LIE_ALIKE(jb_launch_parameters, values, cuLaunchCooperativeKernel_params, kernelParams);
    LIE_ALIKE(jb_extended_launch_parameters, extra, cuLaunchKernelEx_params, extra);
    LIE_ALIKE(jb_tensor_map_parameters, fill, cuTensorMapEncodeTiled_params, oobFill);
    LIE_ALIKE(jb_texture_parameters, reading, cuTexObjectCreate_params, pTexDesc);
}

RUN_TESTS(cmocka_unit_test(declarations_match_the_headers))
#else
SKIP_TESTS("this toolkit has no cupti.h")
#endif
