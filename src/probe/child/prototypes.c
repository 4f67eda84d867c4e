/* Holds the probe's idea of each call to the CUDA Toolkit's headers, where the build finds them.
 * It produces no code. */
#include "probe/child/calls.h"

#define DECLARED_AS(function, type)                                                                \
    _Static_assert(__builtin_types_compatible_p(__typeof__(&(function)), type),                    \
                   #function " is not declared as the probe calls it")
#define PASSED_AS_INT(type) _Static_assert(sizeof(type) == sizeof(int), #type " is no int")
#define EQUAL(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours " is not " #theirs)

#ifdef HAVE_CUDA_HEADERS
#include <cuda_runtime_api.h>
#include <library_types.h>
DECLARED_AS(cudaRuntimeGetVersion, cudaError_t (*)(int *));
PASSED_AS_INT(cudaError_t);
PASSED_AS_INT(libraryPropertyType);
EQUAL(PROPERTY_MAJOR, MAJOR_VERSION);
EQUAL(PROPERTY_MINOR, MINOR_VERSION);
EQUAL(PROPERTY_PATCH, PATCH_LEVEL);

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
DECLARED_AS(cublasGetProperty, cublasStatus_t (*)(libraryPropertyType, int *));
PASSED_AS_INT(cublasStatus_t);
#endif

#if __has_include(<cudnn.h>)
#include <cudnn.h>
DECLARED_AS(cudnnGetVersion, returning_getter);
PASSED_AS_INT(cudnnStatus_t);
EQUAL(0, CUDNN_STATUS_SUCCESS);
#if CUDNN_MAJOR >= 9
DECLARED_AS(cudnnGraphVersionCheck, cudnnStatus_t (*)(void));
#endif
#endif

#if __has_include(<cufft.h>)
#include <cufft.h>
DECLARED_AS(cufftGetVersion, cufftResult (*)(int *));
#endif

#if __has_include(<nvrtc.h>)
#include <nvrtc.h>
DECLARED_AS(nvrtcVersion, nvrtcResult (*)(int *, int *));
#endif
#endif
