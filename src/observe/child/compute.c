/* Small products and convolutions. The operands are small integers, so every order of summation
 * and every precision down to TF32 gives the same result. */
#include "observe/child/gpu.h"

#include <stdint.h>

enum { ORDER = 32, CELLS = ORDER * ORDER };
enum { CHANNELS = 4, FILTERS = 4, SIDE = 8, WINDOW = 3, OUT_SIDE = SIDE - WINDOW + 1 };
enum {
    INPUTS = CHANNELS * SIDE * SIDE,
    WEIGHTS = FILTERS * CHANNELS * WINDOW * WINDOW,
    OUTPUTS = FILTERS * OUT_SIDE * OUT_SIDE,
};

union operand {
    float singles[CELLS];
    double doubles[CELLS];
};

struct convolution {
    void *handle, *input, *filter, *output, *shape;
};

static const float ONE = 1, ZERO = 0;

static int element(int operand, int index)
{
    return (index * (2 * operand + 3) + index / 11) % 7 - 3;
}

static device_pointer place_of(const struct session *session, int operand)
{
    return session->memory + (device_pointer)operand * OPERAND_BYTES;
}

static void *on_gpu(const struct session *session, int operand)
{
    return (void *)(uintptr_t)place_of(session, operand); // NOLINT(performance-no-int-to-ptr)
}

/* The result's place is filled too, so that a call that does nothing cannot pass. */
static bool upload(struct session *session, bool in_double)
{
    union operand values = {0};
    for (int operand = FIRST; operand <= RESULT; operand++) {
        for (int i = 0; i < CELLS; i++)
            if (in_double)
                values.doubles[i] = element(operand, i);
            else
                values.singles[i] = (float)element(operand, i);
        if (!CALL(session, DRIVER, cuMemcpyHtoD_v2, place_of(session, operand), &values,
                  sizeof(values)))
            return false;
    }
    return true;
}

/* A kernel's fault shows only when it is awaited, so that is done under the name of its call. */
static bool verify(struct session *session, const int *expected, int count, bool in_double)
{
    static const double tolerance = 0.01;
    union operand values;
    any_function await = function_of(DRIVER, "cuCtxSynchronize"),
                 copy = function_of(DRIVER, "cuMemcpyDtoH_v2");
    if (!await || !copy)
        return false;
    int status = ((cuCtxSynchronize_call)await)();
    if (!status)
        status = ((cuMemcpyDtoH_v2_call)copy)(&values, place_of(session, RESULT), sizeof(values));
    if (status) {
        say(SAYS_STATUS, session->operation, "%d cuCtxSynchronize", status);
        session->has_failed = true;
        return false;
    }
    for (int i = 0; i < count; i++) {
        double found = in_double ? values.doubles[i] : values.singles[i];
        if (!(found > expected[i] - tolerance && found < expected[i] + tolerance)) {
            say(SAYS_WRONG, session->operation, "%g where the CPU has %d", found, expected[i]);
            return false;
        }
    }
    return true;
}

void try_cublas(struct session *session, const char *library)
{
    static const double one = 1, zero = 0;
    int product[CELLS] = {0};
    for (int cell = 0; cell < CELLS; cell++)
        for (int k = 0; k < ORDER; k++)
            product[cell] += element(FIRST, k * ORDER + cell % ORDER) *
                             element(SECOND, cell / ORDER * ORDER + k);
    void *handle = NULL, *a = on_gpu(session, FIRST), *b = on_gpu(session, SECOND),
         *c = on_gpu(session, RESULT);
    if (CALL(session, library, cublasCreate_v2, &handle) && upload(session, false) &&
        CALL(session, library, cublasSgemm_v2, handle, NOT_TRANSPOSED, NOT_TRANSPOSED, ORDER, ORDER,
             ORDER, &ONE, a, ORDER, b, ORDER, &ZERO, c, ORDER) &&
        verify(session, product, CELLS, false) && upload(session, true) &&
        CALL(session, library, cublasDgemm_v2, handle, NOT_TRANSPOSED, NOT_TRANSPOSED, ORDER, ORDER,
             ORDER, &one, a, ORDER, b, ORDER, &zero, c, ORDER) &&
        verify(session, product, CELLS, true))
        (void)CALL(session, library, cublasDestroy_v2, handle);
}

/* SECOND serves as the filter going forward, and as the output's gradient going back. */
static void convolve_on_cpu(int outputs[OUTPUTS], int gradient[WEIGHTS])
{
    enum { PER_FILTER = WEIGHTS / FILTERS, PLANE = OUT_SIDE * OUT_SIDE };
    for (int output = 0; output < OUTPUTS; output++)
        for (int tap = 0; tap < PER_FILTER; tap++) {
            int weight = output / PLANE * PER_FILTER + tap, channel = tap / (WINDOW * WINDOW);
            int row = output % PLANE / OUT_SIDE + tap / WINDOW % WINDOW;
            int column = output % OUT_SIDE + tap % WINDOW;
            int input = element(FIRST, (channel * SIDE + row) * SIDE + column);
            outputs[output] += input * element(SECOND, weight);
            gradient[weight] += input * element(SECOND, output);
        }
}

static bool describe(struct session *session, const char *library, struct convolution *c)
{
    return CALL(session, library, cudnnCreateTensorDescriptor, &c->input) &&
           CALL(session, library, cudnnCreateTensorDescriptor, &c->output) &&
           CALL(session, library, cudnnCreateFilterDescriptor, &c->filter) &&
           CALL(session, library, cudnnCreateConvolutionDescriptor, &c->shape) &&
           CALL(session, library, cudnnSetTensor4dDescriptor, c->input, LAYOUT_NCHW, DATA_FLOAT, 1,
                CHANNELS, SIDE, SIDE) &&
           CALL(session, library, cudnnSetTensor4dDescriptor, c->output, LAYOUT_NCHW, DATA_FLOAT, 1,
                FILTERS, OUT_SIDE, OUT_SIDE) &&
           CALL(session, library, cudnnSetFilter4dDescriptor, c->filter, DATA_FLOAT, LAYOUT_NCHW,
                FILTERS, CHANNELS, WINDOW, WINDOW) &&
           CALL(session, library, cudnnSetConvolution2dDescriptor, c->shape, 0, 0, 1, 1, 1, 1,
                CROSS_CORRELATION, DATA_FLOAT);
}

static bool convolve(struct session *session, const char *library, const struct convolution *c)
{
    int outputs[OUTPUTS] = {0}, gradient[WEIGHTS] = {0};
    void *first = on_gpu(session, FIRST), *second = on_gpu(session, SECOND);
    void *result = on_gpu(session, RESULT), *workspace = on_gpu(session, WORKSPACE);
    convolve_on_cpu(outputs, gradient);
    return upload(session, false) &&
           CALL(session, library, cudnnConvolutionForward, c->handle, &ONE, c->input, first,
                c->filter, second, c->shape, FORWARD_ALGORITHM, workspace, WORKSPACE_BYTES, &ZERO,
                c->output, result) &&
           verify(session, outputs, OUTPUTS, false) &&
           CALL(session, library, cudnnConvolutionBackwardFilter, c->handle, &ONE, c->input, first,
                c->output, second, c->shape, BACKWARD_FILTER_ALGORITHM, workspace, WORKSPACE_BYTES,
                &ZERO, c->filter, result) &&
           verify(session, gradient, WEIGHTS, false);
}

void try_cudnn(struct session *session, const char *library)
{
    struct convolution c = {0};
    if (CALL(session, library, cudnnCreate, &c.handle) &&
        (!has_flag(session->operation, FLAG_CONVOLVE) ||
         (describe(session, library, &c) && convolve(session, library, &c))))
        (void)CALL(session, library, cudnnDestroy, c.handle);
}
